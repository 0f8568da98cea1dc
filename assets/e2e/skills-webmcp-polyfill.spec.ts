import { testWebMCP } from "./skills-webmcp.ts";

testWebMCP(false);
