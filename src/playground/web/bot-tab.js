// @ts-check
// The tab "Try a bot". The editor is large, so the page loads this only when it is needed.

import { checking, runCheck } from "./check.js";
import { byId, complain } from "./dom.js";
import { download, replaceDraft, savedVersion, takeFileName, versionOf } from "./draft.js";
import { startMarking } from "./mark.js";
import { addDropped, openChosen, openWithJudge } from "./opening.js";
import { SETTINGS } from "./settings.js";
import { restore, store } from "./storage.js";
import { startMeasuring } from "./strength.js";
import { hasSameFiles } from "./version.js";
import { startWatching, watchAgain } from "./watch.js";

export { watched } from "./watch.js";

/**
 * `folders` are those of a drop.
 * @type {(files: File[], folders?: FileSystemEntry[]) => Promise<void>}
 */
export async function openFiles(files, folders = []) {
  complain();
  try {
    /** @type {import("./opening.js").Chosen[]} */
    const chosen = files.map((file) => [file.name, file]);
    for (const folder of folders) await addDropped(folder, chosen);
    if (chosen.length) replaceDraft(await openChosen(chosen));
    else if (folders.length) complain("That folder holds no files, so your bot is unchanged.");
  } catch (error) {
    complain(Object(error).message);
  }
}

/** Opens the bot that `serve` was given, once for each start of the server and each change to its files. */
async function openOwnBot() {
  const own = await openWithJudge("own", {});
  const version = versionOf(own);
  const offer = JSON.stringify([location.search, version]);
  let wasOffered = false;
  restore("offered", (stored) => (wasOffered = stored === offer));
  if (wasOffered) return;
  store("offered", offer);
  if (!hasSameFiles(version, savedVersion())) replaceDraft(own, `${own.name}, as it is on your disk now,`);
}

addEventListener("keydown", (event) => {
  const isForUs = (event.ctrlKey || event.metaKey) && !byId("bot").hidden && !document.querySelector("dialog[open]");
  const action = isForUs && { Enter: () => watchAgain() || runCheck(), s: download }[event.key];
  if (!action) return;
  event.preventDefault();
  takeFileName();
  if (!event.repeat) action();
});

checking.restore();
startWatching();
startMeasuring();
startMarking();
if (SETTINGS.hasOwnBot) await openOwnBot().catch((error) => complain(error.message));
