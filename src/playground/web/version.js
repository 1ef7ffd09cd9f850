// @ts-check
// A bot as it was at one moment. Every result belongs to one such version.

import { SETTINGS } from "./settings.js";
import { LASTING_STORE, OWN_STORE, restore, write } from "./storage.js";

/**
 * @typedef {object} Version
 * @property {string} name The name of its only file, or of its folder or zip.
 * @property {Record<string, string>} sources The text of each file that can be edited.
 * @property {Record<string, string>} data The key of each other file, such as a notebook, in `dataByKey`.
 * @property {Record<string, string>} cells The text of each cell of a notebook, under the name that tracebacks use.
 * @property {string | null} pick The file or class that `serve` was told is the bot.
 * @property {string} rules A server that was started again may have other rules, and so may a link.
 */

/** Storage holds about 5 million characters in all. Larger data would leave no room for edits. */
const MOST_DATA_STORED = 2_000_000;

/** @type {Map<string, string>} Each file of data in Base64. It is kept apart, so that it is stored only once. */
export const dataByKey = new Map();
restore("data", (stored) => Object.entries(stored).forEach(([key, base64]) => typeof base64 === "string" && dataByKey.set(key, base64)));

/** @type {(base64: string) => string} */
export function addData(base64) {
  let hash = 0x811c9dc5;
  for (let at = 0; at < base64.length; at++) hash = Math.imul(hash ^ base64.charCodeAt(at), 0x01000193);
  const key = `${base64.length}-${hash >>> 0}`;
  dataByKey.set(key, base64);
  return key;
}

/**
 * Says whether these will be there after a reload. What room is left goes to earlier versions' data.
 * @param {string[]} keys
 */
export function storeData(keys) {
  if (!keys.length) return true;
  let room = MOST_DATA_STORED;
  const kept = [...new Set([...keys, ...[...dataByKey.keys()].reverse()])].filter((key) => (room -= dataByKey.get(key)?.length ?? 0) >= 0);
  const text = JSON.stringify(Object.fromEntries(kept.toReversed().map((key) => [key, dataByKey.get(key)])));
  return [write(OWN_STORE, "data", text), write(LASTING_STORE, "data", text)].includes(true) && keys.every((key) => kept.includes(key));
}

/** @type {(a: Version, b: Version) => boolean} */
export const hasSameFiles = (a, b) => JSON.stringify([a.name, a.sources, a.data, a.pick]) === JSON.stringify([b.name, b.sources, b.data, b.pick]);

/**
 * Version 0.1.0 stored a bot as one `file` and its `source`.
 * @type {(stored: any) => Version}
 */
export const liftVersion = ({ file, source, ...stored }) => ({ name: file, sources: { [file]: source }, data: {}, cells: {}, pick: null, ...stored });

/**
 * Gives the bot's part of a request, or null if a file of data has been lost since a reload.
 * @type {(version: Version) => object | null}
 */
export function asRequest({ name, sources, data, pick }) {
  const others = Object.entries(data).map(([name, key]) => ({ name, base64: dataByKey.get(key) }));
  const files = [...Object.entries(sources).map(([name, text]) => ({ name, text })), ...others];
  return others.some(({ base64 }) => base64 === undefined) ? null : { name, files, pick };
}

export const currentRules = () => JSON.stringify(SETTINGS.rules);
