import type { ComponentType } from "preact";
import type { Setup } from "../protocol.gen.ts";
import type { IconName } from "./icon.tsx";
import { lazy } from "./lazy.tsx";
import type { Key } from "./words.ts";

export interface ScreenProps {
  /** Returns to the conversation. */
  leave(): void;
}

/** Screen takes the conversation's place in the panel. Its button in the header and its heading say `name`. */
export interface Screen {
  name: Key;
  icon: IconName;
  View?: ComponentType<ScreenProps>;
  offered?(setup?: Setup): boolean;
}

export const screens: Screen[] = [
  {
    name: "guides",
    icon: "steps",
    View: lazy(() => import("../run/list.tsx")),
    offered: (setup) => !!setup?.plans?.length,
  },
  {
    name: "history",
    icon: "clock",
    View: lazy(() => import("./history.tsx")),
  },
  {
    name: "context",
    icon: "person",
    View: lazy(() => import("./context/screen.tsx")),
  },
];
