// What a run asks of the page, and what it is told. Every text in a result has passed the credential rule.

import type { Pointer, Zone } from "../protocol.gen";

export type Verb = "click" | "set_value" | "select" | "hover" | "point";

export interface Action {
  /** set_value and select are alike: the kind of field decides how the value is entered. */
  verb: Verb;
  target: Pointer;
  /** Narrows a target that is a group or has twins (radios, a menu, a list) to the one with this value or text. */
  option?: string | undefined;
  /**
   * As a person wrote it: "01.02.2026", "1.234,56", "ja". A multi-select takes a list, or one text with commas.
   * "" empties a field. Without a value, a field is the user's to fill.
   */
  value?: string | readonly string[] | undefined;
}

export interface Setting {
  privateSelectors: readonly string[];
  zones?: readonly Zone[] | undefined;
  /** The user's locale, such as "de" or "en-GB". It decides what "01/02/2026" and "1.234" mean. */
  locale: string;
  /** Aborting ends any call with the state "aborted". No call rejects for an expected failure. */
  signal: AbortSignal;
  /** How long to wait for a late target or late options. The default is 3000 ms. */
  patience?: number | undefined;
}

export interface Found {
  state: "found";
  /** What is acted on. */
  element: Element;
  /** What the user sees of it, for a spotlight. It may be in a frame or a shadow root. */
  surface: Element;
  label: string;
  role: string;
  /** What judge said when it was found, which spares a second look. After any wait, ask judge. */
  judgement: Judgement;
}

/** Another element that a run can offer, and then use as the target. */
export interface Candidate {
  pointer: Pointer;
  /** From 0 to 1. */
  score: number;
}

export interface Aborted {
  state: "aborted";
}

export type Located =
  | Found
  | Aborted
  /** Likeliest first. `refusal` is set when the page may not be read, because a private selector is invalid. */
  | { state: "missing"; nearest: Candidate[]; refusal?: string }
  | { state: "ambiguous"; twins: Candidate[] }
  | { state: "disabled"; found: Found }
  /** `by` names what lies over it, and is empty for something nameless or private. */
  | { state: "covered"; found: Found; by: string };

/** Why a step may commit. */
export type Commit = "submit" | "action_link" | "autosave" | "button";

/** Why only the user can do a step. "gesture" is a new window, a download, the clipboard and the like. */
export type Handover = "hover" | "file" | "credential" | "gesture" | "no_value";

export interface FormValue {
  label: string;
  /** Empty for a credential and for a checkbox. */
  value: string;
  checked?: boolean;
  /** A credential, of which only this is known. */
  secret?: "filled" | "empty";
}

export interface Judgement {
  /** The menu is open, the tab active, the value held. Skip the step. */
  met: boolean;
  commit: Commit | null;
  handover: Handover | null;
  /** The value as it would be entered, such as "2026-02-01", if the step has one that the field can take. */
  entry?: string;
}

/** What showed that a step worked. */
export type Effect = "already" | "value" | "choice" | "opened" | "url" | "page" | "banner";

export type Failure =
  /** The element left the page before it was acted on. Nothing was done, so locate it again. */
  | "gone"
  /** Nothing was done, because judge hands this step to the user. */
  | "handover"
  /** The element takes no value, or is read-only. */
  | "not_editable"
  /** The text is no date, number, yes or no, or does not fit the field. Nothing was entered. */
  | "bad_value"
  | "no_option"
  | "ambiguous_option"
  /** The application put another value back. */
  | "rejected"
  /** A validation error or an error banner appeared. */
  | "invalid";

export type Outcome =
  | Aborted
  /** `held` is what the field now shows. `messages` are the banners that appeared. */
  | { state: "done"; effect: Effect; held?: string; messages: string[] }
  /** The page is being replaced. Call arrival on the next one. */
  | { state: "leaving" }
  /** It was acted on, and nothing showed whether that worked. */
  | { state: "unverified"; held?: string; messages: string[] }
  /** `options` are the nearest or the rival choices. `messages` are the page's own errors. */
  | { state: "failed"; reason: Failure; held?: string; options?: string[]; messages: string[] };

export interface Hooks {
  /** The user did the step. Called once, inside the event, so before any handler of the page can unload it. */
  acted?: (() => void) | undefined;
  /** The page starts to unload. Called inside the event: a promise may not settle in time. */
  leaving?: (() => void) | undefined;
}

/** What a page says after a load. */
export interface Arrival {
  /** Validation errors and error banners. With any, the submit that led here probably failed. */
  errors: string[];
  /** The other banners. */
  messages: string[];
}
