import type { Citation } from "../protocol.gen.ts";
import type { Words } from "./words.ts";

/** A file goes by its name, since that is what its readers know it by. */
export const nameOf = ({ file, source, title }: Citation): string => (file ? source : title);

export const sectionOf = (citation: Citation): string =>
  citation.section && citation.section !== nameOf(citation) ? ` › ${citation.section}` : "";

export const pageOf = ({ page }: Citation, t: Words["t"]): string => (page ? t("page", { page: String(page) }) : "");
