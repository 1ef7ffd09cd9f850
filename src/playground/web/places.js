// @ts-check
// From a line of a traceback to that line in the editor, wherever edits have moved it since.

import { complain, cut } from "./dom.js";
import { currentVersion, editor, shownFile, showFile } from "./draft.js";
import { lineAfterEdits } from "./source.js";

/**
 * @typedef {import("./version.js").Version} Version
 * @typedef {{ file: string, number: number }} OwnLine
 */

const codeOf = (/** @type {Version} */ { sources, cells }) => new Map(Object.entries({ ...sources, ...cells }));
/** A download may be called `bot (1).PY`. The judge runs it as `bot.py`, so tracebacks use that name. */
const nameInTraceback = (/** @type {string} */ file) => file.replace(/ ?\(\d{1,3}\)(?=\.)/g, "").replace(/(\.py)+$/i, ".py");

/** @type {(frame: string, version: Version) => OwnLine | null} */
function ownLine(frame, version) {
  const [, named, number] = frame.match(/^[ |]*File "(.*)", line (\d+)(?:, in .*)?$/) ?? [];
  const files = [...codeOf(version).keys()];
  const file = files.find((file) => file === named) ?? files.find((file) => nameInTraceback(file) === named);
  return file ? { file, number: Number(number) } : null;
}

/**
 * Gives the line's number now, or null if it has been changed. Its file may be gone too.
 * @type {(line: OwnLine, version: Version) => number | null | undefined}
 */
function numberNow({ file, number }, version) {
  const [before, after] = [version, currentVersion()].map((it) => codeOf(it).get(file));
  return before === undefined || after === undefined ? undefined : lineAfterEdits(before, after, number);
}

/** @type {(version: Version) => import("./logs.js").Locate} */
export const locateIn = (version) => (frame) => {
  const line = ownLine(frame, version);
  if (!line) return null;
  const go = () => {
    const now = numberNow(line, version);
    if (now === undefined) return complain(`That line is in ${cut(line.file, 60)}, which is not the file in the editor.`);
    if (shownFile() !== line.file) showFile(line.file);
    editor.goTo(now ?? line.number);
    editor.mark(now);
  };
  return { label: `line ${line.number}${codeOf(version).size > 1 ? ` of ${cut(line.file, 40)}` : ""}`, go };
};

/**
 * Marks the innermost line of the bot's own. It turns to another file only if nobody is typing.
 * @type {(traceback: string | null | undefined, version: Version) => void}
 */
export function markFault(traceback, version) {
  const line = (traceback ?? "").split("\n").map((frame) => ownLine(frame, version)).findLast(Boolean);
  const now = line && numberNow(line, version);
  if (now && shownFile() !== line.file && !editor.view.hasFocus) showFile(line.file);
  editor.mark(now && shownFile() === line.file ? now : null);
}
