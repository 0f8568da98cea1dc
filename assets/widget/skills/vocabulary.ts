// What the names in a request tell: whether it signs in, acts, or carries a credential.

import { CREDENTIAL } from "../read/secrets.ts";
import { fold, spaced } from "../read/strings.ts";

export const wordsOf = (name: string): string[] => fold(spaced(name)).match(/[a-z\d]+/g) ?? [];

const phrase = (name: string): string => wordsOf(name).join(" ");
const set = (words: string) => new Set(words.split(/\s+/));

const csrf = /csrf|xsrf|forgery|authenticity|request ?verification|sesskey|(wp|ajax) ?nonce|form token/;
const secret = /authori[sz]ation|cookie|jwt|bearer|sess(ion)? ?(id|key)|tokens?$|grant type|assertion|^(sid|auth)$/;
const paging = /\b(page|paging|pagination|next|prev|previous|continuation|cursor|sync|skip) ?token$/;
const signIn =
  /\b(log ?[io]n|sign ?(in|on|up)|o?auth[nz2]?|authenticat\w+|authori[sz]\w+|oidc|openid|saml2?|sso|webauthn|passkeys?|[mt2]fa|t?otp|sessions?|credentials?|api ?keys?|secrets?|anmelden)\b|token|passw|csrf|xsrf|jwt|(^|api |v\d )refresh$/;
const signOut = /\b(log ?(out|off)|sign ?(out|off)|abmelden)\b/;

/** Laravel and Symfony call theirs `_token`. */
export const isCSRF = (name: string): boolean => csrf.test(phrase(name)) || /(^|\[)_token\]?$/.test(name);

export function isCredential(name: string): boolean {
  const words = phrase(name);
  return (CREDENTIAL.test(words) || secret.test(words) || isCSRF(name)) && !paging.test(words);
}

/** Whether a path or an operation's name is about signing in, or about tokens. */
export const isSignIn = (name: string): boolean => signIn.test(phrase(name));

export const isSignOut = (name: string): boolean => signOut.test(phrase(name));

/** These make an action of a name wherever they stand in it. */
const drastic = set(`delete del remove destroy purge drop erase wipe truncate revoke cancel unsubscribe reset
  loschen loeschen entfernen stornieren eliminar borrar cancelar`);

/** These do so only at its beginning: "sendInvoice" acts, and "last-send" does not. */
const verbs = set(`accept ack acknowledge activate add apply approve archive assign ban block buy change checkout clear
  clone close complete confirm create deactivate decline deny deploy disable discard dismiss do duplicate empty enable
  exec execute finish flush follow generate grant hide impersonate import insert install invite join kill leave like lock
  logoff logout mark merge migrate modify move mute notify pause pay publish put reboot rebuild refresh refund regenerate
  reindex reject rename renew reopen reorder resend resolve restart restore resume retry revert rollback rotate run save
  send set ship shutdown signout star start stop submit subscribe suspend switch sync terminate toggle transfer trash
  trigger unarchive unassign unblock undo unfollow uninstall unlink unlock unpublish unstar update upgrade upload verify
  void vote withdraw write anlegen andern aendern freigeben senden speichern actualizar aprobar crear enviar guardar`);

/** Whether a path, a parameter or an operation's name sounds as if it changed something. */
export function isAction(name: string): boolean {
  const acts = (words: string[]) => verbs.has(words[0] ?? "") || words.some((word) => drastic.has(word));
  return isSignOut(name) || name.split(/[/.:]/).map(wordsOf).some(acts);
}

/** Whether a query's parameter is one that frameworks route by, and leads to an action, as `r=user/delete` does. */
export const routesToAction = (name: string, value: string): boolean =>
  /^(r|(rest_?)?route|page|mode|module|controller|fn)$/i.test(name) && isAction(value);

/** Words that APIs are made of, in the singular. */
const common = set(`api rest ajax graphql gql rpc trpc app admin internal public private service data index
  account action active activity address alert all analytics application approval article asset assignee attachment
  audit autocomplete available avatar balance batch billing board booking branch bulk by calendar cart case catalog
  category channel check child client closed comment commit company config contact content count current customer daily
  dashboard default deleted department detail device document download draft edit email employee entry event export
  favorite feed field file filter find folder form get group health history id image inbox info inventory invoice issue
  item job label language last latest line link list location log lookup me member menu message meta metadata metric
  milestone mine monthly my name new next note notification open option order org organization overview own owner page
  payment pending people permission post preference preview price product profile project pull query read recent record
  release repo report request result review role schema search selected self setting stat state statistic status stock
  suggest suggestion summary tag task team template tenant ticket timeline today todo top total transaction tree type
  unread user validate value version view weekly workspace yearly`);

export const singular = (word: string): string => word.replace(/ies$/, "y").replace(/(?<=ss|ch|x)es$|(?<!s)s$/, "");

/** Whether a name consists only of such words, and so is nobody's name. */
export function isCommon(name: string): boolean {
  const known = (word: string) =>
    common.has(word) || common.has(singular(word)) || verbs.has(word) || drastic.has(word) || /^v\d{1,2}$/.test(word);
  return /^[a-z][\w.-]*$/i.test(name) && (wordsOf(name).every(known) || /^(log|sign).?(out|off)$/i.test(name));
}

const notCollections =
  set(`analytics apis args arguments attributes attrs changes details extensions fields filters options
  params parameters preferences prefs props properties services settings stats statistics values variables ws cms`);
const holders = set(`user u customer client member profile account person people staff employee patient owner author
  tenant org organization company team project group workspace repo name username email slug tag search find lookup q
  benutzer kunde kunden mitarbeiter person personen usuario cliente`);

export const isPlural = (name: string): boolean => /[^siu]s$/.test(name);

/** Whether what follows this name, in a path or as the keys of an object, is apt to be somebody's name or an id. */
export function holdsNames(name: string): boolean {
  const words = wordsOf(name);
  const last = words.at(-1) ?? "";
  return holders.has(last) || words.includes("by") || (isPlural(last) && !notCollections.has(last));
}

/** Whether a name is made of a few words, as a programmer would write it: with no number, key or address in it. */
export function isWording(name: string, most = 4): boolean {
  const words = spaced(name).trim().split(" ");
  const word = /^(?:[A-Z]{0,4}[a-z]{1,18}|[A-Z]{1,12})\d?$/;
  const stubs = words.filter((one) => one.length < 3).length;
  return words.length <= most && stubs < 3 && words.every((one) => word.test(one) && !/[^aeiouy\d]{7}/i.test(one));
}
