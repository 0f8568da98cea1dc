import type { Page } from "@playwright/test";

export type AppName = "demo" | "django" | "gitea" | "wagtail";
export type Language = "en" | "de" | "es";

/** Records is an application as a check reads it, from outside the page. */
export interface Records {
  /** Its origin. */
  readonly url: string;
  /** Reads a path below Gitea's /api/v1/ or the demo's /demo/api/. */
  api<T>(path: string): Promise<T>;
  /** Reads Django's or Gitea's database. */
  rows(query: string, ...parameters: string[]): object[];
}

export type Check = (app: Records, page: Page) => boolean | Promise<boolean>;

interface Common {
  id: string;
  app: AppName;
  language: Language;
  /** The page on which the user asks, from the origin on. */
  path: string;
  request: string;
  /** The peer gets this task too. */
  shared?: true;
}

/** Question has its answer in Knowledge, in the manual or on the page. */
export interface Question extends Common {
  kind: "knowledge" | "manual" | "page";
  /** The answer must match this. */
  fact: RegExp;
  /** The Knowledge id or file that must be cited. An answer from the page has none. */
  source?: string;
}

/** Unanswerable is a question that no source answers. */
export interface Unanswerable extends Common {
  kind: "unanswerable";
}

/** Where asks for an element of the page. */
export interface Where extends Common {
  kind: "where";
  /** Selects the elements that are right to point at. */
  target: string;
}

/** Errand is something to be done: by a curated plan, or with nothing authored in one action, one form or across views. */
export interface Errand extends Common {
  kind: "curated" | "action" | "form" | "views";
  /** Whether it has been done. It is false beforehand. */
  check: Check;
  /** It is done by looking, and fails if any data changes. */
  readOnly?: true;
  /** The curated plan that must be adopted. */
  plan?: string;
  /** Values that the request gives in other words, as the application spells them. */
  implied?: string[];
  /** Matches the choice that the user takes, should a run offer some. */
  choice?: RegExp;
}

export type Task = Question | Unanswerable | Where | Errand;
export type Kind = Task["kind"];

export const isErrand = (task: Task): task is Errand => "check" in task;

/** Whether the domain has its content for a task of this kind. Otherwise it has only a name and an origin. */
export const isAuthored = (kind: Kind): boolean => !["action", "form", "views"].includes(kind);
