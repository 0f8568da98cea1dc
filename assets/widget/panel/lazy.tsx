import type { ComponentChildren, ComponentType, FunctionComponent } from "preact";
import { useLayoutEffect, useState } from "preact/hooks";
import { Note } from "./note.tsx";
import { useSurroundings } from "./surroundings.ts";

/** Part is a module that is fetched when it is first drawn. */
export interface Part<Props> {
  default: ComponentType<Props>;
  /** Added to the panel's styles before the part is drawn. */
  css?: string;
}

/** Makes a component of a part. `waiting` stands in its place until it has come. */
export function lazy<Props extends object>(
  fetch: () => Promise<Part<Props>>,
  waiting?: ComponentChildren,
): FunctionComponent<Props> {
  let Loaded: ComponentType<Props> | undefined;
  return (props) => {
    const { t, style } = useSurroundings();
    const [outcome, setOutcome] = useState<"loaded" | "failed">();
    useLayoutEffect(() => {
      if (Loaded) return;
      fetch().then(
        (part) => {
          if (!Loaded && part.css) style(part.css);
          Loaded = part.default;
          setOutcome("loaded");
        },
        (error) => {
          console.error("Lotse could not load a part.", error);
          setOutcome("failed");
        },
      );
    }, []);
    if (Loaded) return <Loaded {...props} />;
    if (!outcome) return waiting;
    return (
      <Note warning role="alert">
        {t("partFailed")}
      </Note>
    );
  };
}
