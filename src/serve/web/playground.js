// The page around the table: the two modes, the editor, and `check`.
"use strict";

let cancelCheck = null;

function refuse(text) {
  Object.assign(byId("refusal"), { textContent: text, hidden: !text });
}

function newGame() {
  const source = byId("editor").hidden ? undefined : byId("source").value;
  refuse("");
  startGame({ rival: byId("rival").value, first: byId("seat").value === "first", opening: byId("opening").value, source }, refuse);
}

function setMode(isTrying) {
  byId("mode-play").ariaPressed = !isTrying;
  byId("mode-try").ariaPressed = isTrying;
  byId("editor").hidden = byId("check").hidden = !isTrying;
  byId("start").textContent = isTrying ? "Watch it play" : "New game";
  byId("checking").hidden = byId("table").hidden = true;
  cancelCheck?.();
  game?.cancel();
  refuse("");
  if (!isTrying) newGame();
}

async function openFile(file) {
  if (!file.name.toLowerCase().endsWith(".py")) return refuse(`${file.name} is not a .py file, so your bot is unchanged.`);
  const largest = Number(document.body.dataset.largestSource);
  if (file.size > largest) return refuse(`A bot may be at most ${largest / 1024}K here. Use the command line for a larger one.`);
  refuse("");
  byId("source").value = await file.text();
}

function endCheck(text, className = "") {
  byId("check-running").hidden = true;
  Object.assign(byId("check-status"), { textContent: text, className });
}

function runCheck() {
  cancelCheck?.();
  endCheck("Starting…");
  byId("checking").hidden = byId("check-running").hidden = false;
  byId("checks").replaceChildren();
  cancelCheck = startJob("check", { source: byId("source").value }, {
    progress({ done, of, name }) {
      Object.assign(byId("progress"), { max: of, value: done });
      byId("check-status").textContent = `Check ${done + 1} of ${of}: ${name}`;
    },
    check({ name, status, detail, account }) {
      const more = account ? element("pre", {}, account) : element("span", { className: "quiet" }, ` — ${detail}`);
      byId("checks").append(element("li", {}, element("b", { className: status === "pass" ? "good" : "bad" }, status), name, more));
    },
    end: ({ passed, text }) => endCheck(text, passed ? "good" : "bad"),
    error: ({ text }) => endCheck(text, "bad"),
  });
}

byId("mode-play").onclick = () => byId("editor").hidden || setMode(false);
byId("mode-try").onclick = () => byId("editor").hidden && setMode(true);
byId("setup").onsubmit = (event) => {
  event.preventDefault();
  newGame();
};
byId("check").onclick = runCheck;
byId("cancel-check").onclick = () => {
  cancelCheck();
  endCheck("Cancelled.");
  byId("check").focus();
};
byId("file").onchange = ({ target }) => target.files[0] && openFile(target.files[0]);
addEventListener("dragover", (event) => event.preventDefault());
addEventListener("drop", (event) => {
  const file = event.dataTransfer.files[0];
  if (!file) return;
  event.preventDefault();
  setMode(true);
  openFile(file);
});
// A page that is kept for the Back button would keep its bots too.
addEventListener("pagehide", () => {
  if (game?.isLive) abandon();
  cancelCheck?.();
  sessionStorage.draft = byId("source").value;
});
byId("source").value = sessionStorage.draft ?? byId("source").value;
setMode(false);
