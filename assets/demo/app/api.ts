export interface Problem {
  message: string;
  fields?: Record<string, string>;
}

export type Result<T> = { ok: true; value: T } | { ok: false; problem: Problem };

/** Resolves a path against the application's root, wherever that is mounted. */
export function address(path: string): URL {
  return new URL(`${document.body.dataset.root}${path}`, location.href);
}

/** Calls the JSON API. It never rejects: a server that does not answer is a problem like any other. */
export async function call<T>(method: string, path: string, body?: unknown): Promise<Result<T>> {
  const url = address(path);
  // The remembered language may be another tab's.
  url.searchParams.set("lang", document.documentElement.lang);
  try {
    const response = await fetch(url, {
      method,
      headers: body === undefined ? {} : { "Content-Type": "application/json" },
      body: JSON.stringify(body),
    });
    const answer: unknown = await response.json();
    return response.ok ? { ok: true, value: answer as T } : { ok: false, problem: answer as Problem };
  } catch {
    return { ok: false, problem: { message: document.body.dataset.offline ?? "" } };
  }
}
