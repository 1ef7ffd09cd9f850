// @ts-check
// The visitor's bot: showing its files in the editor, keeping them, and giving them back.

import { fromBase64 } from "./bytes.js";
import { ask, byId, complain, cut, element, inputById, say } from "./dom.js";
import { Editor } from "./editor.js";
import { forgetSetAside, isEdited, latestSetAside, liftDraft, storeDraft } from "./kept-drafts.js";
import { SETTINGS } from "./settings.js";
import { PLAIN_FORMAT, asBytes, usableName } from "./source.js";
import { isStored, restore } from "./storage.js";
import { zipSync } from "./vendor.min.js";
import { currentRules, dataByKey, hasSameFiles, storeData } from "./version.js";

/**
 * @typedef {import("./version.js").Version} Version
 * @typedef {{ file: string, source: string, format: import("./source.js").Format, onDisk: string }} Script
 *   `onDisk` is its text as it was last opened or downloaded.
 * @typedef {Pick<Version, "name" | "data" | "cells" | "pick"> & { scripts: Script[], shown: string, note: string }} Draft
 *   `shown` is the file or the cell in the editor.
 */

/** @type {Draft} */
const STARTER = {
  name: "bot.py",
  scripts: [{ file: "bot.py", source: SETTINGS.starter, format: PLAIN_FORMAT, onDisk: SETTINGS.starter }],
  data: {},
  cells: {},
  pick: null,
  shown: "bot.py",
  note: "",
};

let draft = structuredClone(STARTER);
const nameBox = inputById("file-name");
const fileList = /** @type {HTMLSelectElement} */ (byId("files"));
/** @type {((isOpened: boolean) => void)[]} Each is called when the bot has changed, and is told if it is a newly opened one. */
export const watchers = [];

const shownScript = () => draft.scripts.find(({ file }) => file === draft.shown);
const fileNames = () => [...draft.scripts.map(({ file }) => file), ...Object.keys(draft.data)];

export const editor = new Editor(byId("editor"), () => {
  Object.assign(shownScript() ?? {}, { source: editor.text });
  draftChanged();
});

/** @type {(draft: Draft, text?: "source" | "onDisk") => Version} */
export function versionOf({ name, scripts, data, cells, pick }, text = "source") {
  return { name, sources: Object.fromEntries(scripts.map((script) => [script.file, script[text]])), data, cells, pick, rules: currentRules() };
}
export const currentVersion = () => versionOf(draft);
export const savedVersion = () => versionOf(draft, "onDisk");
export const isStarter = (/** @type {Version} */ { sources }) => Object.values(sources).join() === SETTINGS.starter;
export const shownFile = () => draft.shown;

/** @type {(version: Version) => string | null} Says what has changed since that version. */
export function changeSince(version) {
  const now = currentVersion();
  if (version.name !== now.name) return `The bot has changed from ${cut(version.name, 40)}`;
  if (!hasSameFiles(version, now)) return "The bot has changed";
  return version.rules === now.rules ? null : "The rules have changed";
}

function stateInWords() {
  if (draft.shown in draft.cells) return "A notebook is run as it is. To change it, edit it in Jupyter or Colab, and open it here again.";
  if (!shownScript()) return "This file is part of the bot, but cannot be edited here.";
  if (isStarter(currentVersion())) return "Edit this starter, or drop your own bot here: its files, a folder, a zip or a notebook.";
  return isEdited(draft) ? "Edited, and not yet downloaded." : "";
}

function drawDraft() {
  const names = [...fileNames(), ...Object.keys(draft.cells).sort(new Intl.Collator("en", { numeric: true }).compare)];
  if (String(names) !== String([...fileList.options].map(({ value }) => value))) {
    fileList.replaceChildren(...names.map((value) => element("option", { value }, value in draft.cells ? value.replace(/\/(cell \d+)\.py$/, ", $1") : value)));
  }
  fileList.value = draft.shown;
  byId("file-choice").hidden = names.length === 1;
  say(byId("draft-state"), stateInWords());
  say(byId("file-note"), draft.note);
  const aside = latestSetAside(draft);
  const textContent = aside && `Open the edits to ${cut(aside.name, 40)} from another tab`;
  Object.assign(byId("set-aside"), { hidden: !aside, textContent, onclick: () => aside && replaceDraft(aside) });
}

function draftChanged(isOpened = false) {
  storeDraft(draft);
  drawDraft();
  watchers.forEach((watch) => watch(isOpened));
}

/** Puts one of the bot's files or cells in the editor. */
export function showFile(/** @type {string} */ file) {
  draft.shown = file;
  storeDraft(draft);
  loadShownFile();
}

function loadShownFile() {
  const file = draft.shown;
  const script = shownScript();
  Object.assign(nameBox, { value: file in draft.cells ? file.replace(/\/[^/]*$/, "") : file, readOnly: !script });
  editor.load(script?.source ?? draft.cells[file] ?? "", !script);
  drawDraft();
}

function loadDraft(/** @type {Draft} */ next) {
  draft = structuredClone(next);
  const lost = Object.keys(draft.data).filter((file) => !dataByKey.has(draft.data[file]));
  if (lost.length) draft.note = `This browser could not keep ${cut(lost.join(", "), 80)}. Download any edits, and open your bot again.`;
  loadShownFile();
}

/** The box may still have the focus, and so not have fired its change event yet. */
export function takeFileName() {
  const script = shownScript();
  if (!script || nameBox.value === script.file) return;
  const file = script.file.replace(/[^/]*$/, () => usableName(nameBox.value));
  if (file !== script.file && fileNames().includes(file)) complain(`The bot already has a file called ${cut(file, 60)}. Choose another name.`);
  else draft.shown = script.file = file;
  nameBox.value = script.file;
  if (fileNames().length === 1) draft.name = script.file;
  // A name that was picked, and a note on which file is the bot, may no longer hold.
  else Object.assign(draft, { note: "", pick: draft.pick?.includes(".") ? null : draft.pick });
  draftChanged();
}

/** Several files come back as one zip. */
export function download() {
  const kept = Object.entries(draft.data).filter(([, key]) => dataByKey.has(key));
  /** @type {[string, Uint8Array<ArrayBuffer>][]} */
  const files = draft.scripts.map(({ file, source, format }) => [file, asBytes(source, format)]);
  for (const [file, key] of kept) files.push([file, fromBase64(String(dataByKey.get(key)))]);
  if (!files.length) return complain("This browser could not keep the bot, so there is nothing to download. Open it again.");
  const [name, bytes] = files.length === 1 ? files[0] : [`${draft.name.replace(/\.(zip|py)$/i, "")}.zip`, zipSync(Object.fromEntries(files))];
  const href = URL.createObjectURL(new Blob([bytes], { type: "application/octet-stream" }));
  element("a", { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60000);
  for (const script of draft.scripts) script.onDisk = script.source;
  draft.note = "";
  draftChanged();
}

/**
 * Gives the bot with this one file added, or null unless its code asks for a file of that name.
 * @type {(added: Draft) => Draft | null}
 */
export function withAdded({ name, scripts, data }) {
  const lines = [...draft.scripts.map(({ source }) => source), ...Object.values(draft.cells)].flatMap((code) => code.split("\n"));
  const module = name.match(/^(.*)\.py$/)?.[1];
  const asksForIt = (/** @type {string} */ line) => (module ? /^\s*(from|import)\s/.test(line) && line.split(/[\s,.]+/).includes(module) : line.includes(name));
  if (!lines.some(asksForIt) || scripts.some(({ source }) => source.includes("def nextMove"))) return null;
  const note = `${cut(name, 60)} was added to your bot, because your code uses it.`;
  const others = draft.scripts.filter(({ file }) => file !== name);
  return { ...draft, name: fileNames().length === 1 ? "bot.zip" : draft.name, scripts: [...others, ...scripts], data: { ...draft.data, ...data }, note };
}

/** Asks first, if edits would be lost. `incoming` is what the question calls the new bot. */
export function replaceDraft(/** @type {Draft} */ next, incoming = cut(next.name, 60)) {
  const replace = () => {
    const isKept = storeData(Object.values(next.data));
    loadDraft({ ...next, note: next.note || (isKept ? "" : "This bot is too large for the browser to keep. After a reload, you will have to open it again.") });
    forgetSetAside(next);
    draftChanged(true);
  };
  const isAtRisk = (/** @type {Script} */ { source, onDisk }) => source !== onDisk && source.trim() && !next.scripts.some((script) => script.source === source);
  if (!draft.scripts.some(isAtRisk)) return replace();
  ask("replace", `${incoming} would replace your edits to ${cut(draft.name, 60)}, which you have not downloaded.`, (answer) => {
    if (answer === "download") download();
    if (answer !== "keep") replace();
  });
}

byId("download").onclick = download;
byId("starter").onclick = () => (complain(), replaceDraft(STARTER, "The starter"));
nameBox.onchange = takeFileName;
fileList.onchange = () => showFile(fileList.value);
addEventListener("beforeunload", (event) => isEdited(draft) && !isStored("draft", draft) && event.preventDefault());

if (!restore("draft", (stored) => loadDraft(liftDraft(stored)))) loadDraft(STARTER);
