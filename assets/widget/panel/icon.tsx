import type { ButtonHTMLAttributes } from "preact";
import { emblem } from "../loader/emblem.ts";

const circle = "M12 3a9 9 0 1 0 0 18 9 9 0 0 0 0-18Z";

const paths = {
  emblem,
  close: "M6 6l12 12M18 6 6 18",
  steps: "m3.5 6 1.5 1.5L8 4.5M3.5 13 5 14.5l3-3M5.5 19.5h.01M12 6h9M12 13h9M12 19.5h9",
  place: "M3 5h18v14H3ZM15 5v14",
  person: "M12 4a4 4 0 1 0 0 8 4 4 0 0 0 0-8ZM4.5 20.5c.8-3.6 3.6-5.5 7.5-5.5s6.7 1.9 7.5 5.5",
  plus: "M12 5v14M5 12h14",
  clock: `${circle}M12 7.5V12l3 2`,
  info: `${circle}M12 11v5M12 8v.01`,
  target: "M12 5a7 7 0 1 0 0 14 7 7 0 0 0 0-14ZM12 2v6M12 16v6M2 12h6M16 12h6",
  warning: "M12 4 2.5 20h19ZM12 10v4M12 17v.01",
  send: "M12 19V5M6 11l6-6 6 6",
  stop: "M7 7h10v10H7Z",
  chevron: "m9 6 6 6-6 6",
  check: "m5 12.5 4.5 4.5L19 7.5",
  page: "M6 3h8l5 5v13H6ZM14 3v5h5M9.5 13h6M9.5 17h6",
  link: "M7 17 17 7M8 7h9v9",
  copy: "M9 9h11v11H9ZM5 15H4V4h11v1",
  retry: "M4 4v5h5M4.5 9A8 8 0 1 1 4 13",
  thumb: "M7 11v9H3v-9ZM7 11l4-8c2 0 3 1.5 2.5 3.5L13 9h6a2 2 0 0 1 2 2.4l-1.4 7a2 2 0 0 1-2 1.6H7",
};

export type IconName = keyof typeof paths;

/** Glyph draws a path on a grid of 24, for a lazily loaded part that brings its own icons. */
export function Glyph({ path, kind = "" }: { path: string; kind?: string }) {
  return (
    <svg class={`icon ${kind}`} viewBox="0 0 24 24" aria-hidden="true">
      <path d={path} />
    </svg>
  );
}

export const Icon = ({ name }: { name: IconName }) => <Glyph path={paths[name]} kind={`icon-${name}`} />;

type IconButtonProps = { icon: IconName; label: string; kind?: string } & ButtonHTMLAttributes<HTMLButtonElement>;

export function IconButton({ icon, label, kind = "", ...rest }: IconButtonProps) {
  return (
    <button type="button" class={`icon-button ${kind}`} aria-label={label} title={label} {...rest}>
      <Icon name={icon} />
    </button>
  );
}
