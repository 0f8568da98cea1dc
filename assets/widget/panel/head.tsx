import type { ComponentChildren } from "preact";
import { Icon } from "./icon.tsx";
import { useSurroundings } from "./surroundings.ts";

/** Head names the assistant and holds the panel's buttons. Under any name it says that it is an AI. */
export function Head({ grab, children }: { grab(press: PointerEvent): void; children: ComponentChildren }) {
  const { t, session } = useSurroundings();
  const { name, app } = session.state.setup ?? {};
  return (
    <div class="head" onPointerDown={grab}>
      <Icon name="emblem" />
      <div class="names">
        <h2 title={name}>{name || t("title")}</h2>
        <p>{name ? `${t("title")} · ${app}` : app}</p>
      </div>
      {children}
    </div>
  );
}
