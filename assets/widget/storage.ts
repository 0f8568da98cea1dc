/** Slot is one remembered string. Setting nothing forgets it. */
export interface Slot {
  get(): string | undefined;
  set(value?: string): void;
}

/** Memory is what the browser keeps for one server and domain. */
export interface Memory {
  /** Lasts as long as the tab. */
  tab(name: string): Slot;
  /** Outlasts the browser session, so it holds nothing about the user. */
  lasting(name: string): Slot;
  /** Shared by the tabs, and ends with the browser session. */
  identity(): Slot;
}

/** Even naming a storage throws where it is blocked, and writing throws where it is full. */
function slot(storage: () => Storage, key: string): Slot {
  let held: string | undefined;
  return {
    get() {
      try {
        return storage().getItem(key) ?? held;
      } catch {
        return held;
      }
    },
    set(value) {
      held = value || undefined;
      try {
        storage().removeItem(key);
        if (value) storage().setItem(key, value);
      } catch {
        // It is held until the page unloads.
      }
    },
  };
}

function digest(text: string): string {
  let sum = 0;
  for (let i = 0; i < text.length; i++) sum = (Math.imul(sum, 31) + text.charCodeAt(i)) >>> 0;
  return sum.toString(36);
}

export function memoryOf(server: string, domain: string): Memory {
  const prefix = `lotse:${server}:${domain}:`;
  const tab = (name: string) => slot(() => sessionStorage, prefix + name);

  // Only localStorage is shared by tabs, and only a cookie ends with the browser session. The cookie
  // travels to the host application, so it is a bare marker. Its name holds the origin since cookies ignore ports.
  function sharedToken(): Slot {
    const key = `${prefix}token`;
    const marker = `lotse_${digest(location.origin + prefix)}=`;
    const marked = () => document.cookie.split("; ").includes(marker);
    try {
      if (!marked()) {
        localStorage.removeItem(key);
        // biome-ignore lint/suspicious/noDocumentCookie: the Cookie Store API is missing on plain HTTP
        document.cookie = `${marker}; path=/; SameSite=Lax`;
      }
      localStorage.getItem(key);
      if (marked()) return slot(() => localStorage, key);
    } catch {
      // Falls through to the tab's own storage.
    }
    return tab("token");
  }

  // Nothing is written before the assistant is used.
  let token: Slot | undefined;
  const chosen = () => {
    token ??= sharedToken();
    return token;
  };
  const lasting = (name: string) => slot(() => localStorage, prefix + name);
  return { tab, lasting, identity: () => ({ get: () => chosen().get(), set: (value) => chosen().set(value) }) };
}
