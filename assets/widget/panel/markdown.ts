import { type ComponentChildren, h } from "preact";
import type { Piece } from "./inlines.ts";

/** Leaf draws a stretch of plain text. It is called in reading order. */
export type Leaf = (text: string) => ComponentChildren;

export function draw(pieces: Piece[], leaf: Leaf): ComponentChildren[] {
  return pieces.map((piece) =>
    typeof piece === "string"
      ? piece && leaf(piece)
      : h(piece.tag, piece.attributes ?? null, draw(piece.children, leaf)),
  );
}
