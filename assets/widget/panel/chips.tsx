import type { ComponentChildren } from "preact";
import { useState } from "preact/hooks";
import type { Link, Pointer } from "../protocol.gen.ts";
import { Icon } from "./icon.tsx";
import { useSurroundings } from "./surroundings.ts";

/** Anchor is a link that an author wrote. With any scheme that could run code it stays text. */
export function Anchor({ url, kind, children }: { url: string; kind?: string; children: ComponentChildren }) {
  const scheme = URL.canParse(url, location.href) ? new URL(url, location.href).protocol : "";
  if (!/^(https?|mailto|tel):$/.test(scheme)) return <span class={kind}>{children}</span>;
  return (
    <a class={kind} href={url} title={url} target={scheme[0] === "h" ? "_blank" : undefined} rel="noopener noreferrer">
      {children}
    </a>
  );
}

/** A `joined` pill follows the citation of the same name, and does not repeat it. */
export function LinkPill({ link, joined }: { link: Link; joined?: boolean }) {
  return (
    <Anchor url={link.url} kind="pill">
      <Icon name="link" />
      <span class={joined ? "unseen" : undefined}>{link.label || link.url}</span>
    </Anchor>
  );
}

/** PointerChip shows its target on the page, or says beside itself that the target is not there. */
export function PointerChip({ pointer, kind }: { pointer: Pointer; kind: "chip" | "pill" }) {
  const { t, point, announce } = useSurroundings();
  const [missing, setMissing] = useState(false);
  const { label } = pointer;
  function show(click: MouseEvent) {
    const found = point(pointer, click);
    setMissing(!found);
    if (!found) announce(t("pointerMissing", { label }));
  }
  return (
    <>
      <button type="button" class={`${kind} pointer`} aria-label={t("showOnPage", { label })} onClick={show}>
        <Icon name="target" />
        <span>{label}</span>
      </button>
      {missing && <span class="missing"> ({t("notOnPage")})</span>}
    </>
  );
}
