// @ts-check
// The two tabs, what the whole page listens for, and its start.

import "./about.js";
import { byId, complain, formById, inputById } from "./dom.js";
import { takePosition } from "./link.js";
import { fillPairing } from "./pairing.js";
import { playFrom, played, startPlaying } from "./play.js";
import { SETTINGS, rulesOfLink } from "./settings.js";
import { restore, store } from "./storage.js";

const TABS = ["play", "bot"];

/** The tab is shown but takes no input until its code has come. */
async function loadBotTab() {
  const tab = await import("./bot-tab.js").catch(() => complain("The editor could not be loaded. Check your connection, and reload the page."));
  byId("bot").inert = !tab;
  return tab;
}

/** The other tab is only hidden, and its game goes on. */
async function showTab(/** @type {string} */ chosen) {
  for (const name of TABS) {
    byId(name).hidden = name !== chosen;
    Object.assign(byId(`tab-${name}`), { ariaSelected: name === chosen, tabIndex: name === chosen ? 0 : -1 });
  }
  // What was drawn while it was hidden could not be scrolled into sight.
  (chosen === "play" ? played : (await loadBotTab())?.watched)?.drawMoves();
}

function chooseTab(/** @type {string} */ name) {
  showTab(name);
  store("tab", name);
}

TABS.forEach((name, index) => {
  byId(`tab-${name}`).onclick = () => chooseTab(name);
  byId(`tab-${name}`).onkeydown = ({ key }) => {
    const next = { ArrowLeft: TABS[1 - index], ArrowRight: TABS[1 - index], Home: TABS[0], End: TABS[1] }[key];
    if (!next) return;
    chooseTab(next);
    byId(`tab-${next}`).focus();
  };
});
byId("to-rules").onclick = (event) => {
  event.preventDefault();
  chooseTab("play");
  byId("rules").focus();
};
byId("to-bot").onclick = () => {
  chooseTab("bot");
  byId("tab-bot").focus();
};
addEventListener("keydown", ({ key }) => key === "Escape" && complain());

/** @type {(files: File[], folders?: FileSystemEntry[]) => Promise<void>} */
async function openFiles(files, folders) {
  chooseTab("bot");
  await (await loadBotTab())?.openFiles(files, folders);
}

/** Files may be dropped anywhere. The editor must not see them, or it would paste their text in. */
function onFileDrag(/** @type {DragEvent} */ event) {
  if (!event.dataTransfer?.types.includes("Files")) return;
  event.preventDefault();
  event.stopPropagation();
  document.body.classList.toggle("is-dropping", event.type === "dragover");
  if (event.type !== "drop") return;
  const items = [...event.dataTransfer.items].map((item) => ({ entry: item.webkitGetAsEntry(), file: item.getAsFile() }));
  openFiles(items.flatMap(({ entry, file }) => (file && !entry?.isDirectory ? [file] : [])), items.flatMap(({ entry }) => (entry?.isDirectory ? [entry] : [])));
}
for (const type of /** @type {const} */ (["dragover", "dragleave", "drop"])) addEventListener(type, onFileDrag, { capture: true });

const fileBox = inputById("file");
byId("open").onclick = () => fileBox.click();
fileBox.onchange = () => {
  openFiles([...(fileBox.files ?? [])]);
  // Without this, choosing the same file again would fire no change event.
  fileBox.value = "";
};

function followLink() {
  const { rules, problems } = rulesOfLink();
  if (JSON.stringify(rules) !== JSON.stringify(SETTINGS.rules)) return location.reload();
  try {
    const position = takePosition();
    if (position) {
      chooseTab("play");
      fillPairing(formById("watch"), { first: true, opening: position.join(", ") });
      playFrom(position);
    }
  } catch (error) {
    problems.push(Object(error).message);
  }
  if (problems.length) complain(problems.join(" "));
}
addEventListener("hashchange", followLink);

document.body.classList.remove("is-loading");
startPlaying();
showTab("play");
restore("tab", (name) => TABS.includes(name) && showTab(name));
followLink();
// The server is near, and may be gone by the time that the visitor wants their edits.
if (!SETTINGS.site) loadBotTab();
