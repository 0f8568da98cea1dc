// What a page says at one moment, so that two moments can be compared.

import { currentBanners } from "../read/banners";
import { attr } from "../read/dom";
import { errorOf } from "../read/fields";
import { isField } from "../read/roles";
import { statesOf } from "../read/state";
import { fold } from "../read/strings";
import type { Item, Survey } from "../read/survey";
import { rawText } from "../read/tree";

export interface Scene {
  url: string;
  /** Banners that report no failure. */
  messages: string[];
  alarms: string[];
  /** By field. */
  errors: Map<Element, string>;
  /** The visible text and the state of each control. */
  content: string;
  /** How many signs there are that the page is at work. */
  busy: number;
}

const ALARMING = /error|danger|negative|invalid|fail|critical/i;
const CALM = /success|positive|info|warning/i;
const FAILURE =
  /\b(errors?|failed|failure|invalid|denied|forbidden|could not|couldn't|cannot|can't|unable|not (be )?saved|required|went wrong|fehler\w*|fehlgeschlagen|ungultig\w*|konnte nicht|nicht gespeichert|erforderlich|no se (pudo|puede|ha podido)|no valid[oa]|obligatori[oa])\b/;
const WORKING =
  /^(loading|saving|sending|please wait|wird ge\w+|speichert|l[aä]dt|cargando|guardando|enviando)\b.{0,20}$/i;
/** A clock changes by itself. */
const TICKING = /\d+:\d\d(:\d\d)?|\d+ ?(s|sec\w*|sek\w*|seg\w*|min\w*)\b/g;

const styleOf = (el: Element): string =>
  ["class", "variant", "theme", "data-type"].map((name) => attr(el, name)).join(" ");

function messageOf(survey: Survey, item: Item): string {
  const note = errorOf(survey, item);
  const text = /^error: "(.*)"$/s.exec(note)?.[1];
  return note && (text ? `${item.name}: ${text}` : item.name);
}

export function sceneOf(survey: Survey): Scene {
  const { boxes } = survey.tree;
  const banners = currentBanners(survey);
  const styled = (style: RegExp) =>
    (banners.length ? boxes : [])
      .filter(
        (box) => box.shown && box.controls < 4 && !/^(button|link)$/.test(box.role) && style.test(styleOf(box.el)),
      )
      .map((box) => survey.text(box, (at) => at.role === "button").slice(0, 100))
      .filter(Boolean);
  const [red, calm] = [styled(ALARMING), styled(CALM)];
  const among = (texts: string[], banner: string) => texts.some((text) => banner.startsWith(text));
  const alarms = banners.filter((text) => among(red, text) || (!among(calm, text) && FAILURE.test(fold(text))));
  const errors = new Map<Element, string>();
  for (const item of survey.items) {
    const message = isField(item.role) && messageOf(survey, item);
    if (message) errors.set(item.box.el, message);
  }
  const text = boxes[0] ? rawText(boxes[0]) : "";
  const states = survey.items.map((item) => `${item.name} ${statesOf(item).filter((state) => state !== "disabled")}`);
  const spinning = "[aria-busy=true],[role=progressbar]:not([aria-valuenow]),.loading,.is-loading,.spinner";
  return {
    url: location.href,
    messages: banners.filter((banner) => !alarms.includes(banner) && !WORKING.test(banner)),
    alarms,
    errors,
    content: [text, ...states].join("\n").replace(TICKING, "").replace(/\s+/g, " "),
    busy:
      boxes.filter((box) => box.shown && box.el.matches(spinning)).length +
      text.split("\n").filter((line) => WORKING.test(line.trim())).length,
  };
}

/** Errors and alarms, without an alarm that only repeats a field's error. */
export function complaintsOf(errors: string[], alarms: string[]): string[] {
  return [...new Set([...alarms.filter((alarm) => !errors.some((error) => error.includes(alarm))), ...errors])].slice(
    0,
    8,
  );
}
