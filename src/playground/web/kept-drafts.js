// @ts-check
// Keeps the visitor's bot in storage. All tabs share one lasting slot, so edits that another tab
// left there are set aside before this one writes over them, and are offered back.

import { PLAIN_FORMAT } from "./source.js";
import { LASTING_STORE, OWN_STORE, store, storedText, withStore, write } from "./storage.js";

/** @typedef {import("./draft.js").Draft} Draft */

const MOST_SET_ASIDE = 5;
/** What this tab last knew the slot to hold, or to be a copy of. */
let knownText = storedText(OWN_STORE, "draft") ?? storedText(LASTING_STORE, "draft");

export const isEdited = (/** @type {Draft} */ { scripts }) => scripts.some(({ source, onDisk }) => source !== onDisk);

/**
 * Throws if it is damaged. Version 0.1.0 stored one script, and nothing around it.
 * @type {(stored: any) => Draft}
 */
export function liftDraft(stored) {
  const { file, source, format, onDisk = source, note } = stored;
  const old = { name: file, scripts: [{ file, source, format: { ...PLAIN_FORMAT, ...format }, onDisk }], data: {}, cells: {}, pick: null, shown: file, note };
  /** @type {Draft} */
  const draft = stored.scripts ? stored : old;
  if (![draft.name, draft.shown, ...draft.scripts.map((script) => script.source)].every((text) => typeof text === "string")) throw new TypeError("the draft is damaged");
  return draft;
}

/** @type {<T>(key: string, read: (stored: any) => T) => T | null} */
const readLasting = (key, read) => withStore(LASTING_STORE, () => read(JSON.parse(String(storedText(LASTING_STORE, key)))));
const codeOf = (/** @type {Draft} */ { scripts }) => JSON.stringify(scripts.map(({ source }) => source));

/** @type {(draft: Draft) => Draft[]} The other drafts that are set aside, the latest first. */
const allBut = (draft) => readLasting("set aside", (all) => all.map(liftDraft).filter((/** @type {Draft} */ other) => codeOf(other) !== codeOf(draft))) ?? [];
const setAside = (/** @type {Draft[]} */ drafts) => write(LASTING_STORE, "set aside", JSON.stringify(drafts.slice(0, MOST_SET_ASIDE)));

export const latestSetAside = (/** @type {Draft} */ current) => allBut(current).at(0);
export const forgetSetAside = (/** @type {Draft} */ taken) => setAside(allBut(taken));

export function storeDraft(/** @type {Draft} */ draft) {
  const others = storedText(LASTING_STORE, "draft") === knownText ? null : readLasting("draft", liftDraft);
  if (others && isEdited(others)) setAside([others, ...allBut(others)]);
  knownText = JSON.stringify(draft);
  store("draft", draft);
}
