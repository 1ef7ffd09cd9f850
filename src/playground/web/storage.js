// @ts-check
// What outlasts a reload. Each tab has its own copy, and a new tab starts from the last one written.

import { complain } from "./dom.js";

/** @typedef {"sessionStorage" | "localStorage"} Store */

export const OWN_STORE = "sessionStorage";
export const LASTING_STORE = "localStorage";
/** One host may have several playgrounds, each in a folder of its own. */
const PREFIX = `sylver-judge${location.pathname.replace(/\/[^/]*$/, "")} `;
let hasWarned = false;

/**
 * If the browser forbids storage, even reading `localStorage` throws.
 * @type {<T>(store: Store, use: (storage: Storage) => T) => T | null}
 */
export function withStore(store, use) {
  try {
    return use(window[store]);
  } catch {
    return null;
  }
}

/** @type {(store: Store, key: string) => string | null} */
export const storedText = (store, key) => withStore(store, (it) => it.getItem(PREFIX + key));

/** @type {(store: Store, key: string, text: string) => boolean} */
export const write = (store, key, text) => withStore(store, (it) => (it.setItem(PREFIX + key, text), true)) ?? false;

/**
 * Whether it will still be there once this tab has closed.
 * @type {(key: string, value: unknown) => boolean}
 */
export const isStored = (key, value) => storedText(LASTING_STORE, key) === JSON.stringify(value);

/** @type {(key: string, value: unknown) => void} */
export function store(key, value) {
  const text = JSON.stringify(value);
  const [inOwn, inLasting] = [write(OWN_STORE, key, text), write(LASTING_STORE, key, text)];
  // An older copy of the tab's own would hide the newer one.
  if (!inOwn && inLasting) withStore(OWN_STORE, (it) => it.removeItem(PREFIX + key));
  if (inOwn || inLasting || hasWarned) return;
  hasWarned = true;
  complain("This browser's storage is full or turned off, so a reload would lose your game and your edits. Download your bot before you leave.");
}

/**
 * Gives `use` what was stored, and says whether that worked. It may be damaged, or of another version.
 * @type {(key: string, use: (stored: any) => unknown) => boolean}
 */
export function restore(key, use) {
  const text = storedText(OWN_STORE, key) ?? storedText(LASTING_STORE, key);
  if (text === null) return false;
  try {
    use(JSON.parse(text));
  } catch {
    return false;
  }
  // From now on, what other tabs write is not this one's.
  write(OWN_STORE, key, text);
  return true;
}
