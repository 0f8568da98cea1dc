// The format of the hints file, as far as it concerns reading.

const TIMEOUT_MS = 4000;

/** The file's selectors, or what is wrong with it. */
export async function loadHints(path: string): Promise<string[] | string> {
  try {
    const signal = AbortSignal.timeout(TIMEOUT_MS);
    const response = await fetch(new URL(path, location.origin), { mode: "same-origin", cache: "no-cache", signal });
    if (!response.ok) return `gave status ${response.status}`;
    const { version, privateSelectors = [], ...rest } = await response.json();
    if (version !== 2) return 'lacks "version": 2';
    const misspelt = Object.keys(rest).some((key) => /^private/i.test(key));
    const listed = Array.isArray(privateSelectors) && privateSelectors.every((one) => typeof one === "string");
    return listed && !misspelt ? privateSelectors : 'must give "privateSelectors" as a list of strings';
  } catch (error) {
    return error instanceof SyntaxError ? "is not JSON" : "could not be loaded";
  }
}
