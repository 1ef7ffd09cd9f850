// @ts-check
// From a file on the visitor's disk to text that can be edited, and back.

import { cut } from "./dom.js";
import { SETTINGS } from "./settings.js";

/**
 * @typedef {{ newline: string, hasBom: boolean }} Format
 * @typedef {{ source: string, format: Format, note: string }} Source
 */

/** A larger file is kept and run, but not shown in the editor. */
const LARGEST_EDITED = 256 << 10;
const utf8Length = (/** @type {string} */ text) => new TextEncoder().encode(text).length;
/** How Python is told a file's encoding: by a comment in one of its first two lines. */
const CODING_LINE = /^((?:[ \t\f]*(?:#.*)?(?:\r\n?|\n))??[ \t\f]*#.*?coding[:=][ \t]*)([-\w.]+)/;
export const PLAIN_FORMAT = { newline: "\n", hasBom: false };

export const printableName = (/** @type {string} */ name) => name.toWellFormed().replace(/[\p{Cc}\u2028-\u202e\u2066-\u2069\ufffe\uffff]|#(?=#\[)/gu, "_");

/** The nearest name that a file can have, and that a command can show as it is. */
export function usableName(/** @type {string} */ name) {
  const bare = printableName(name.slice(name.lastIndexOf("/") + 1));
  const ending = bare.match(/\.py$/i)?.[0] ?? ".py";
  const stem = [...bare.replace(/\.py$/i, "")].slice(0, SETTINGS.longestFileName);
  while (utf8Length(stem.join("") + ending) > SETTINGS.longestFileName) stem.pop();
  return (stem.join("") || "bot") + ending;
}

/** @type {(encoding: string, bytes: Uint8Array) => string | null} */
function decodedAs(encoding, bytes) {
  try {
    return new TextDecoder(encoding, { fatal: true }).decode(bytes);
  } catch {
    return null;
  }
}

/**
 * The text, and a note if it had to be converted. Such a text is no longer the file on disk.
 * @type {(bytes: Uint8Array) => [string | null, string]}
 */
function decode(bytes) {
  const [a, b] = bytes;
  const wide = (a === 0xff && b === 0xfe) || (a && b === 0) ? "utf-16le" : (a === 0xfe && b === 0xff) || (a === 0 && b) ? "utf-16be" : null;
  const advice = "It is converted here: download it, and submit that copy.";
  if (wide) return [decodedAs(wide, bytes), `is saved as UTF-16, which Python cannot read. ${advice}`];
  const western = decodedAs("windows-1252", bytes);
  const declared = western?.match(CODING_LINE)?.[2].toLowerCase().replaceAll("_", "-");
  if (declared && !/^utf-?8/.test(declared) && bytes.some((byte) => byte > 127)) {
    const labels = [declared, declared.replaceAll("-", ""), declared.replace(/^cp/, "windows-")];
    const text = labels.map((label) => decodedAs(label, bytes)).find((text) => text !== null);
    return [text ?? null, `is saved as ${declared}. It is converted to UTF-8 here, and its coding line now says so.`];
  }
  const text = decodedAs("utf-8", bytes);
  return text === null ? [western, `is not saved as UTF-8, which Python expects. ${advice} Check that its accented letters are still right.`] : [text, ""];
}

/**
 * Gives null for a file that is too large to edit. Throws if it is no text.
 * @type {(name: string, bytes: Uint8Array) => Source | null}
 */
export function readSource(name, bytes) {
  // In UTF-16 and with CRLF, a character can take four bytes where it will take one.
  if (bytes.length > 4 * LARGEST_EDITED + 2) return null;
  const [text, conversion] = decode(bytes);
  if (text === null || text.includes("\0")) throw new Error(`${cut(name, 60)} is not text that can be read here, so your bot is unchanged. Save it as UTF-8.`);
  const source = (conversion ? text.replace(CODING_LINE, "$1utf-8") : text).replace(/\r\n?/g, "\n");
  const format = { newline: text.match(/\r\n?|\n/)?.[0] ?? "\n", hasBom: bytes[0] === 0xef && bytes[1] === 0xbb };
  return utf8Length(source) > LARGEST_EDITED ? null : { source, format, note: conversion && `${cut(name, 60)} ${conversion}` };
}

/**
 * Restores the line endings and the byte order mark that its file had.
 * @type {(source: string, format: Format) => Uint8Array<ArrayBuffer>}
 */
export const asBytes = (source, { newline, hasBom }) => new TextEncoder().encode((hasBom ? "\ufeff" : "") + source.replaceAll("\n", newline));

/** What its first block is indented by. Python refuses a file that mixes tabs and spaces. */
export const indentationOf = (/** @type {string} */ source) => source.match(/^(?:def|class|if|for|while|try)\b.*: *\n+(\t| {1,8})\S/m)?.[1] ?? (/^\t/m.test(source) ? "\t" : "    ");

/**
 * Where line `number` of `before` is in `after`, or null if it has been changed.
 * @type {(before: string, after: string, number: number) => number | null}
 */
export function lineAfterEdits(before, after, number) {
  const [old, now] = [before, after].map((text) => text.split("\n"));
  const index = number - 1;
  const isUnmoved = old.slice(0, number).every((line, at) => line === now[at]);
  if (isUnmoved) return Math.min(number, now.length);
  const shift = now.length - old.length;
  if (old.slice(index).every((line, at) => line === now[index + shift + at])) return number + shift;
  const twins = now.flatMap((line, at) => (line === old[index] ? [at + 1] : []));
  return twins.sort((a, b) => Math.abs(a - number) - Math.abs(b - number))[0] ?? null;
}
