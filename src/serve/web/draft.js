// The visitor's bot: opening it, keeping it, and giving it back.

const STARTER = { file: "bot.py", source: SETTINGS.starter, format: PLAIN_FORMAT, note: "" };

const draft = {
  file: STARTER.file,
  format: STARTER.format,
  /** The text as it was last opened or downloaded. */
  onDisk: STARTER.source,
  /** Each is called when the text or the name has changed. */
  watchers: [],
};
const editor = new Editor(byId("editor"), () => draftChanged());

const isEdited = () => editor.text !== draft.onDisk;
const storedDraft = () => ({ file: draft.file, source: editor.text, format: draft.format, onDisk: draft.onDisk, note: byId("file-note").textContent });

/** Everything that a result depends on. A server that was started again may have other rules. */
const currentVersion = () => ({ file: draft.file, source: editor.text, rules: JSON.stringify(SETTINGS.rules) });

/** What has changed since that version, or null. */
function changeSince(version) {
  const now = currentVersion();
  if (version.file !== now.file) return `The bot has changed from ${cut(version.file, 40)}`;
  if (version.source !== now.source) return "The bot has changed";
  return version.rules === now.rules ? null : "The rules have changed";
}

function drawDraft() {
  const isStarter = editor.text === STARTER.source;
  say(byId("draft-state"), isStarter ? "Edit this starter, or drop your .py file here." : isEdited() ? "Edited, and not yet downloaded." : "");
  drawSetAside();
}

function draftChanged() {
  setAsideOthersEdits();
  store("draft", storedDraft());
  drawDraft();
  draft.watchers.forEach((watch) => watch());
}

function loadDraft({ file, source, format, note, onDisk = source }) {
  Object.assign(draft, { file: usableName(file), format: { ...PLAIN_FORMAT, ...format }, onDisk });
  byId("file-name").value = draft.file;
  byId("file-note").textContent = note;
  editor.load(source);
  drawDraft();
}

/** The box may still have the focus, and so not have fired its change event yet. */
function takeFileName() {
  const box = byId("file-name");
  if (box.value === draft.file) return;
  box.value = draft.file = usableName(box.value);
  draftChanged();
}

function download() {
  const href = URL.createObjectURL(asBlob(editor.text, draft.format));
  element("a", { href, download: draft.file }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60000);
  draft.onDisk = editor.text;
  byId("file-note").textContent = "";
  draftChanged();
}

/** Asks first, if edits would be lost. */
function replaceDraft(next) {
  const replace = () => {
    complain();
    loadDraft(next);
    forgetSetAside(next);
    draftChanged();
  };
  if (!isEdited() || next.source === editor.text || !editor.text.trim()) return replace();
  const dialog = byId("replace");
  const incoming = next === STARTER ? "The starter" : cut(next.file, 60);
  byId("replace-text").textContent = `${incoming} would replace your edits to ${cut(draft.file, 60)}, which you have not downloaded.`;
  dialog.onsubmit = ({ submitter }) => {
    if (submitter.value === "download") download();
    if (submitter.value !== "keep") replace();
  };
  if (!dialog.open) dialog.showModal();
}

function openFiles(files) {
  if (files.length > 1) return complain("The playground takes one file. Drop only the bot, or give its folder to `sylver-judge check`.");
  if (files.length) readSource(files[0]).then(replaceDraft, (error) => complain(error.message));
}

byId("open").onclick = () => byId("file").click();
byId("file").onchange = ({ target }) => {
  openFiles([...target.files]);
  // Without this, choosing the same file again would fire no change event.
  target.value = "";
};
byId("download").onclick = download;
byId("starter").onclick = () => replaceDraft(STARTER);
byId("file-name").onchange = takeFileName;
addEventListener("beforeunload", (event) => isEdited() && !isStored("draft", storedDraft()) && event.preventDefault());
