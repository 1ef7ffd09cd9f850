// The two tabs, what the whole page listens for, and its start.

const TABS = ["play", "bot"];

/** The other tab is only hidden, and its game goes on. */
function showTab(chosen) {
  for (const name of TABS) {
    byId(name).hidden = name !== chosen;
    Object.assign(byId(`tab-${name}`), { ariaSelected: name === chosen, tabIndex: name === chosen ? 0 : -1 });
  }
  // What was drawn while it was hidden could not be scrolled into sight.
  for (const table of [played, watched]) if (table.game) table.drawMoves();
}

function chooseTab(name) {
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

addEventListener("keydown", (event) => {
  if (event.key === "Escape") complain();
  const action = (event.ctrlKey || event.metaKey) && !byId("bot").hidden && !byId("replace").open && { Enter: runAgain, s: download }[event.key];
  if (!action) return;
  event.preventDefault();
  takeFileName();
  if (!event.repeat) action();
});

/** A file may be dropped anywhere. The editor must not see it, or it would paste the text in. */
function onFileDrag(event) {
  if (!event.dataTransfer.types.includes("Files")) return;
  event.preventDefault();
  event.stopPropagation();
  document.body.classList.toggle("is-dropping", event.type === "dragover");
  if (event.type !== "drop") return;
  chooseTab("bot");
  openFiles([...event.dataTransfer.files]);
}
for (const type of ["dragover", "dragleave", "drop"]) addEventListener(type, onFileDrag, { capture: true });

// A page that is kept for the Back button would keep its bots too.
addEventListener("pagehide", () => GameSlot.all.forEach((place) => place.leave()));

if (!restore("draft", loadDraft)) loadDraft(STARTER);
startChecking();
startWatching();
startPlaying();
showTab("play");
restore("tab", (name) => TABS.includes(name) && showTab(name));
