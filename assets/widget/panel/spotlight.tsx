import type { RefObject } from "preact";
import { useLayoutEffect, useRef, useState } from "preact/hooks";
import { type Berth, berthFor, hintPlace, visibleBox } from "./geometry.ts";
import { IconButton } from "./icon.tsx";
import { type Aim, sight } from "./sight.ts";
import { useSurroundings } from "./surroundings.ts";

export { default as css } from "./spotlight.css";

/** Looking for an element by its label reads the page, which is too dear for every frame. */
const searchMs = 250;
/** How many searches a target may be gone for, as it is while the page draws it anew. */
const patience = 6;
const gap = 4;

interface SpotlightProps {
  aim: Aim;
  panel: RefObject<HTMLElement | null>;
  berth: Berth;
  setBerth(berth: Berth): void;
  end(): void;
}

/** Spotlight rings an element of the page and follows it, until it is used or dismissed. */
export default function Spotlight({ aim, panel, berth, setBerth, end }: SpotlightProps) {
  const { t, session, announce } = useSurroundings();
  const { pointer } = aim;
  const [{ step, element }, setSighting] = useState(aim.first);
  const ring = useRef<HTMLDivElement>(null);
  const hint = useRef<HTMLDivElement>(null);
  const arrived = step === pointer;
  const text = arrived ? pointer.label : t("pointerVia", { via: step.label, label: pointer.label });

  useLayoutEffect(() => {
    announce(arrived ? t("pointerShown", { label: pointer.label }) : text);
    const whole = element.getBoundingClientRect();
    const seen = visibleBox(element);
    if (!seen || seen.bottom - seen.top < whole.height - 1 || seen.right - seen.left < whole.width - 1) {
      element.scrollIntoView({ block: whole.height > innerHeight ? "start" : "center", inline: "nearest" });
    }

    let frame = 0;
    let settled: Berth = berth;
    function follow() {
      frame = requestAnimationFrame(follow);
      const box = element.isConnected && element.getClientRects().length > 0 ? visibleBox(element) : undefined;
      if (!ring.current || !hint.current || !panel.current) return;
      ring.current.hidden = !box;
      if (!box) return;
      const [width, height] = [box.right - box.left + 2 * gap, box.bottom - box.top + 2 * gap];
      ring.current.style.cssText = `left:${box.left - gap}px;top:${box.top - gap}px;width:${width}px;height:${height}px`;
      const { left, top } = hintPlace(box, hint.current, !!pointer.via?.length);
      hint.current.style.cssText = `left:${left}px;top:${top}px`;
      // Once it has made way the panel stays put, or it would jump about as the page scrolls.
      const wanted = berthFor(box, panel.current);
      if (wanted === "home" || wanted === settled) return;
      settled = wanted;
      setBerth(wanted);
    }
    follow();

    let misses = 0;
    const search = setInterval(() => {
      if (arrived && element.isConnected && element.checkVisibility({ visibilityProperty: true })) return;
      const found = sight(pointer, session.state.setup?.private);
      misses = found ? 0 : misses + 1;
      if (misses > patience) end();
      if (found && (found.element !== element || found.step !== step)) setSighting(found);
    }, searchMs);

    const used = () => arrived && end();
    const escaped = (event: KeyboardEvent) => event.key === "Escape" && end();
    element.addEventListener("click", used, true);
    addEventListener("keydown", escaped);
    return () => {
      cancelAnimationFrame(frame);
      clearInterval(search);
      element.removeEventListener("click", used, true);
      removeEventListener("keydown", escaped);
    };
  }, [element, step]);

  const away = berth === "away";
  useLayoutEffect(() => {
    if (aim.byKeyboard || away) hint.current?.querySelector("button")?.focus();
  }, [away]);

  function go() {
    const target = element as HTMLElement;
    if (target.tabIndex < 0 && !target.hasAttribute("tabindex")) {
      target.tabIndex = -1;
      target.addEventListener("blur", () => target.removeAttribute("tabindex"), { once: true });
    }
    target.focus();
  }
  function dismiss() {
    end();
    requestAnimationFrame(() => aim.opener.focus());
  }
  function escapes(event: KeyboardEvent) {
    if (event.key !== "Escape") return;
    event.preventDefault();
    dismiss();
  }

  return (
    <>
      <div class="ring" ref={ring} />
      <div class="hint" ref={hint} role="dialog" aria-label={text} onKeyDown={escapes}>
        <span>{text}</span>
        <button type="button" class="quiet" onClick={go}>
          {t("pointerGo")}
        </button>
        <IconButton icon="close" label={t("pointerDismiss")} onClick={dismiss} />
      </div>
    </>
  );
}
