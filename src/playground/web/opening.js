// @ts-check
// From the files that a visitor opens or drops to a bot that can be edited.

import { fromBase64, toBase64 } from "./bytes.js";
import { cut } from "./dom.js";
import { withAdded } from "./draft.js";
import { startJob } from "./jobs.js";
import { SETTINGS } from "./settings.js";
import { printableName, readSource, usableName } from "./source.js";
import { addData } from "./version.js";

/**
 * @typedef {import("./draft.js").Draft} Draft
 * @typedef {[path: string, file: File]} Chosen
 */

const MOST_FILES = 2000;
const UNCHANGED = "so your bot is unchanged";
const WHAT_TO_OPEN = "Open a .py file, a notebook or a zip.";

/** @type {(name: string, files: [string, Uint8Array][]) => Draft} */
function draftOf(name, files) {
  /** @type {Draft} */
  const draft = { name, scripts: [], data: {}, cells: {}, pick: null, shown: files[0][0], note: "" };
  for (const [file, bytes] of files) {
    const read = /\.py$/i.test(file) ? readSource(file, bytes) : null;
    if (read) draft.scripts.push({ file, source: read.source, format: read.format, onDisk: read.source });
    else draft.data = { ...draft.data, [file]: addData(toBase64(bytes)) };
    draft.note ||= read?.note ?? "";
  }
  return draft;
}

/** @type {(given: string, bytes: Uint8Array) => Draft} */
function scriptDraft(given, bytes) {
  const name = usableName(given);
  const draft = draftOf(name, [[name, bytes]]);
  const renamed = name !== given && `It is called ${cut(name, 60)} here, since its own name cannot be used.`;
  return { ...draft, note: [draft.note, renamed].filter(Boolean).join(" ") };
}

/**
 * Has the judge unpack the files and find the bot among them, as it does on the command line.
 * @type {(route: "open" | "own", body: object) => Promise<Draft>}
 */
export async function openWithJudge(route, body) {
  /** @type {import("./jobs.js").JobEvent} */
  const { event, text, name, files, cells, entry, pick, problem } = await new Promise((resolve) => startJob(route, body, resolve));
  if (event !== "end") throw new Error(`The bot could not be opened: ${text}`);
  if (!files.length) throw new Error(`${cut(name, 60)} holds no files, ${UNCHANGED}.`);
  /** @type {[string, Uint8Array][]} */
  const decoded = files.map((/** @type {{ name: string, base64: string }} */ file) => [printableName(file.name), fromBase64(file.base64)]);
  const [[first, bytes]] = decoded;
  // A lone file that is no notebook, such as bot.txt, is either a script under another name or no bot.
  if (decoded.length === 1 && !Object.keys(cells).length && !/\.py$/i.test(first)) {
    if (new TextDecoder().decode(bytes).includes("nextMove")) return scriptDraft(first, bytes);
    throw new Error(`Nothing in ${cut(name, 60)} defines nextMove, ${UNCHANGED}. ${WHAT_TO_OPEN}`);
  }
  const draft = draftOf(decoded.length === 1 ? first : name, decoded);
  if (problem && !draft.scripts.length) throw new Error(`${problem[0].toUpperCase()}${problem.slice(1)}, ${UNCHANGED}. ${WHAT_TO_OPEN}`);
  const shown = [entry, ...Object.keys(cells).filter((cell) => cells[cell].includes("nextMove")), ...draft.scripts.map(({ file }) => file)];
  const isCode = (/** @type {string} */ file) => file in cells || draft.scripts.some((script) => script.file === file);
  const note = problem ? `The judge cannot tell which file is the bot: ${problem}. Rename that file to bot.py.` : draft.note;
  return { ...draft, cells, pick, shown: shown.find(isCode) ?? draft.shown, note };
}

/**
 * Throws, with a message for the visitor, unless the files hold a bot.
 * @type {(chosen: Chosen[]) => Promise<Draft>}
 */
export async function openChosen(chosen) {
  const [[first]] = chosen;
  const shown = chosen.length === 1 ? cut(first, 60) : "That";
  if (chosen.length > MOST_FILES) throw new Error(`That is more than the limit of ${MOST_FILES} files, ${UNCHANGED}. Open only the files that it needs.`);
  if (chosen.reduce((sum, [, file]) => sum + file.size, 0) > SETTINGS.largestBot) {
    throw new Error(`${shown} is over the limit of ${SETTINGS.largestBot >> 20}M, ${UNCHANGED}. Leave out what it does not need, or check it on the command line.`);
  }
  /** @type {(chosen: Chosen) => Promise<[string, Uint8Array]>} */
  const read = async ([path, file]) => [printableName(path), new Uint8Array(await file.arrayBuffer())];
  const files = await Promise.all(chosen.map(read)).catch(() => {
    throw new Error(`${shown} could not be read, ${UNCHANGED}. Choose it again.`);
  });
  const grown = files.length === 1 && !/\.(zip|ipynb)$/i.test(first) && withAdded(draftOf(files[0][0], files));
  if (grown) return grown;
  if (files.length === 1 && /\.py$/i.test(first)) return scriptDraft(first, files[0][1]);
  const name = first.includes("/") ? printableName(first.split("/")[0]) : "bot.zip";
  return openWithJudge("open", { name, files: files.map(([name, bytes]) => ({ name, base64: toBase64(bytes) })) });
}

/**
 * Lists a dropped folder. What is hidden, and a virtual environment, are not worth reading.
 * @type {(entry: FileSystemEntry, found: Chosen[]) => Promise<void>}
 */
export async function addDropped(entry, found) {
  if (entry.isFile) {
    /** @type {File} */
    const file = await new Promise((resolve, reject) => /** @type {FileSystemFileEntry} */ (entry).file(resolve, reject));
    return void found.push([entry.fullPath.slice(1), file]);
  }
  const reader = /** @type {FileSystemDirectoryEntry} */ (entry).createReader();
  /** @type {() => Promise<FileSystemEntry[]>} */
  const readSome = () => new Promise((resolve, reject) => reader.readEntries(resolve, reject));
  const inside = [];
  for (let some; inside.length <= MOST_FILES && (some = await readSome()).length; ) inside.push(...some);
  const names = inside.map(({ name }) => name);
  if (names.includes("pyvenv.cfg") && !names.some((name) => /\.(py|ipynb)$/i.test(name))) return;
  for (const child of inside) if (found.length <= MOST_FILES && !/^(\.|site-packages$)/.test(child.name)) await addDropped(child, found);
}
