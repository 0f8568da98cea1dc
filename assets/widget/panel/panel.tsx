import { useLayoutEffect, useRef, useState } from "preact/hooks";
import { adopt } from "../sheet.ts";
import { Composer, composing } from "./composer.tsx";
import type { Berth } from "./geometry.ts";
import { Icon, IconButton } from "./icon.tsx";
import { Log } from "./log.tsx";
import { type Screen, screens } from "./screens.ts";
import { type Aim, Spotlight, sight } from "./spotlight.tsx";
import { Status } from "./status.tsx";
import { type Surroundings, SurroundingsContext } from "./surroundings.ts";

interface PanelProps {
  surroundings: Omit<Surroundings, "point" | "focusInput" | "style">;
  /** Grows each time the input is to take the focus. A panel that a page load restores leaves it alone. */
  focusRequests: number;
  close(): void;
}

export function Panel({ surroundings, focusRequests, close }: PanelProps) {
  const { session, words, announce } = surroundings;
  const { t } = words;
  const { open, setup, live } = session.state;
  const panel = useRef<HTMLElement>(null);
  const input = useRef<HTMLTextAreaElement>(null);
  const [screen, setScreen] = useState<Screen>();
  const [aim, setAim] = useState<Aim>();
  const [berth, setBerth] = useState<Berth>("home");
  const focusInput = () => input.current?.focus({ preventScroll: true });

  const style = (css: string) => adopt(panel.current?.getRootNode() as ShadowRoot, css);

  function endAim() {
    setAim(undefined);
    setBerth("home");
  }

  useLayoutEffect(() => {
    if (focusRequests > 0) focusInput();
  }, [focusRequests]);

  useLayoutEffect(() => {
    if (open && !live) return;
    endAim();
    setScreen(undefined);
    if (open) announce(t("working"));
  }, [open, live]);

  const point: Surroundings["point"] = (pointer, click) => {
    const first = sight(pointer, setup?.private);
    const opener = click.currentTarget as HTMLElement;
    if (first) setAim({ pointer, first, opener, byKeyboard: click.detail === 0 });
    else endAim();
    return !!first;
  };

  function startAnew() {
    session.select();
    leave();
  }

  function leave() {
    endAim();
    setScreen(undefined);
    focusInput();
  }

  function escapes(event: KeyboardEvent) {
    if (event.key !== "Escape" || event.defaultPrevented || composing(event)) return;
    // Otherwise the key would also close a modal dialog of the page.
    event.preventDefault();
    if (aim) endAim();
    else if (screen) leave();
    else close();
  }

  if (!open) return null;
  return (
    <SurroundingsContext.Provider value={{ ...surroundings, point, focusInput, style }}>
      <section class="panel" ref={panel} role="dialog" aria-label={t("title")} data-berth={berth} onKeyDown={escapes}>
        <div class="head">
          <Icon name="emblem" />
          <h2>{t("title")}</h2>
          <span class="app">{setup?.app}</span>
          <IconButton icon="plus" label={t("newConversation")} disabled={session.busy} onClick={startAnew} />
          {screens.map(
            (entry) =>
              entry.View &&
              entry.offered?.(setup) !== false && (
                <IconButton
                  key={entry.name}
                  icon={entry.icon}
                  label={t(entry.name)}
                  aria-pressed={entry === screen}
                  onClick={() => setScreen(entry === screen ? undefined : entry)}
                />
              ),
          )}
          <IconButton icon="close" label={t("close")} onClick={close} />
        </div>
        {screen?.View ? (
          <section class="screen stack" aria-label={t(screen.name)}>
            <h3 class="label">{t(screen.name)}</h3>
            <screen.View leave={leave} />
          </section>
        ) : (
          <Log />
        )}
        <Status />
        <Composer input={input} />
      </section>
      {aim && <Spotlight key={aim} aim={aim} panel={panel} berth={berth} setBerth={setBerth} end={endAim} />}
    </SurroundingsContext.Provider>
  );
}
