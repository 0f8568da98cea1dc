import type { RefObject } from "preact";
import { useLayoutEffect, useRef } from "preact/hooks";
import { Glyph } from "./icon.tsx";
import { dockable, moved, type Place } from "./place.ts";
import { useScreenWords } from "./screen-words.ts";
import { useSurroundings } from "./surroundings.ts";

export { default as css } from "./placer.css";

const stride = 48;
const frame = "M3 5h18v14H3Z";

const modes = [
  { name: "dockLeft", dock: "left", path: `${frame}M9 5v14` },
  { name: "float", dock: undefined, path: `${frame}M13 11h5v5h-5Z` },
  { name: "dockRight", dock: "right", path: `${frame}M15 5v14` },
] as const;

const directions = [
  { name: "moveLeft", key: "ArrowLeft", x: -1, y: 0, path: "m15 6-6 6 6 6" },
  { name: "moveUp", key: "ArrowUp", x: 0, y: -1, path: "m6 15 6-6 6 6" },
  { name: "moveDown", key: "ArrowDown", x: 0, y: 1, path: "m6 9 6 6 6-6" },
  { name: "moveRight", key: "ArrowRight", x: 1, y: 0, path: "m9 6 6 6-6 6" },
] as const;

interface PlacerProps {
  panel: RefObject<HTMLElement | null>;
  place: Place;
  put(place: Place): void;
}

/** Placer does by click and key all that dragging the header does. */
export default function Placer({ panel, place, put }: PlacerProps) {
  const { t } = useSurroundings();
  const say = useScreenWords();
  const docked = !!place.dock && matchMedia(dockable).matches;
  const bar = useRef<HTMLFieldSetElement>(null);
  useLayoutEffect(() => bar.current?.querySelector<HTMLElement>("[aria-pressed=true]")?.focus(), []);

  function move({ x, y }: { x: number; y: number }) {
    if (panel.current) put(moved(panel.current.getBoundingClientRect(), x * stride, y * stride));
  }
  function pressed(event: KeyboardEvent) {
    const direction = directions.find(({ key }) => key === event.key);
    if (!direction || docked) return;
    event.preventDefault();
    move(direction);
  }

  return (
    <fieldset class="placer" ref={bar} aria-label={t("place")} onKeyDown={pressed}>
      <div class="row modes">
        {modes.map(({ name, dock, path }) => (
          <button
            key={name}
            type="button"
            class="button"
            aria-pressed={dock === place.dock}
            onClick={() => put({ ...place, dock })}
          >
            <Glyph path={path} />
            {say(name)}
          </button>
        ))}
      </div>
      {!docked && (
        <div class="row moves">
          <span class="label spacer">{say("moveHint")}</span>
          {directions.map((direction) => (
            <button
              key={direction.name}
              type="button"
              class="icon-button"
              aria-label={say(direction.name)}
              title={say(direction.name)}
              onClick={() => move(direction)}
            >
              <Glyph path={direction.path} />
            </button>
          ))}
        </div>
      )}
    </fieldset>
  );
}
