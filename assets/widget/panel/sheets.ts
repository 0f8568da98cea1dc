import answer from "./answer.css";
import base from "./base.css";
import panel from "./panel.css";
import prose from "./prose.css";

/** The panel's styles, in the order in which they override each other. */
export const css = base + panel + prose + answer;
