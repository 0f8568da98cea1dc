// wait_for.

import { MaxWaitSeconds, type Reading } from "../protocol.gen";
import { currentBanners, past } from "./banners";
import { report } from "./find";
import { byHandle } from "./handles";
import { byLabel } from "./lookup";
import { blindSpots } from "./outline-text";
import type { Guard } from "./secrets";
import { clip, count, fold, quote, squash } from "./strings";
import type { Survey } from "./survey";
import { changes } from "./watch";

export interface Wait {
  text: string;
  element: string;
  seconds: number | undefined;
}

const REMEMBER_MS = 60_000;
const DEFAULT_SECONDS = 3;
/** A style rule can show an element with no change that an observer sees. */
const RECHECK_MS = 500;

export async function waitFor(look: () => Survey, wait: Wait): Promise<Reading> {
  const seconds = Math.min(Math.max(wait.seconds ?? DEFAULT_SECONDS, 0), MaxWaitSeconds);
  const deadline = performance.now() + seconds * 1000;
  for (;;) {
    const survey = look();
    const reading = observe(survey, wait);
    if (reading) return reading;
    const left = deadline - performance.now();
    if (left <= 0) {
      const wanted = wait.element || wait.text;
      const subject = wanted ? `${quote(clip(wanted, 80))} did not appear` : "No message appeared";
      const banners = currentBanners(survey).slice(0, 3);
      const lines = [`${subject} in ${count(seconds, "second")}.`, ...banners.map((text) => `Message: ${quote(text)}`)];
      return { text: [...lines, ...blindSpots(survey)].join("\n"), miss: true };
    }
    await nextChange(Math.min(left, RECHECK_MS));
  }
}

function observe(survey: Survey, { text, element }: Wait): Reading | undefined {
  if (element) {
    const item = byHandle(survey, element) ?? byLabel(survey, element)[0];
    return item && report(survey, [{ item, score: 1 }], "");
  }
  const wanted = fold(squash(text));
  const holds = (banner: string) => fold(banner).includes(wanted);
  const now = currentBanners(survey).filter(holds);
  const gone = pastBanners(survey.guard).filter((banner) => holds(banner) && !now.some((b) => b.includes(banner)));
  const lines = [...now.map((b) => `Message: ${quote(b)}`), ...gone.map((b) => `Earlier message: ${quote(b)}`)];
  if (lines.length) return { text: lines.slice(0, 4).join("\n") };
  const top = survey.tree.boxes[0];
  return wanted && top && holds(survey.text(top)) ? { text: `The page shows ${quote(clip(text, 200))}.` } : undefined;
}

function nextChange(limit: number): Promise<void> {
  return new Promise((resolve) => {
    const done = () => {
      clearTimeout(timer);
      changes.removeEventListener("change", done);
      resolve();
    };
    const timer = setTimeout(done, limit);
    changes.addEventListener("change", done);
  });
}

/** The banners of the last minute, newest first. */
function pastBanners(guard: Guard): string[] {
  // The copy has no siblings and no state, so such a selector cannot be ruled out.
  if (guard.privateSelectors.some((selector) => /[+~:]/.test(selector.replace(/\[[^\]]*\]/g, "")))) return [];
  const recent = past.filter(
    ({ at, traces }) => performance.now() - at < REMEMBER_MS && !traces.some((el) => guard.excludes(el)),
  );
  return [...new Set(recent.reverse().map(({ text }) => guard.clean(text)))];
}
