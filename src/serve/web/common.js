// What every part of the page uses. Text only ever enters through textContent.

const SETTINGS = JSON.parse(document.body.dataset.settings);
const CAP = SETTINGS.rules.max_move;
const CLOCK = SETTINGS.rules.clock;

/** A button that is really disabled loses the focus, so these only say that they are. */
function enable(button, isEnabled) {
  button.ariaDisabled = isEnabled ? null : "true";
}

function ignoreIfDisabled(event) {
  if (!event.target.closest?.("[aria-disabled=true]")) return;
  event.preventDefault();
  event.stopPropagation();
}
addEventListener("click", ignoreIfDisabled, { capture: true });

/** Text that is the same is left alone, or a screen reader would read it again. */
function say(node, text, tone = "") {
  if (node.textContent !== text) node.textContent = text;
  for (const name of ["good", "warn", "bad"]) node.classList.toggle(name, name === tone);
}

/** Says why something was not done. With no text, takes that back. */
function complain(text = "") {
  byId("notice").hidden = !text;
  byId("notice").firstChild.textContent = text;
}
byId("notice").lastChild.onclick = () => complain();

const cut = (text, longest) => ([...text].length > longest ? `${[...text].slice(0, longest - 1).join("")}…` : text);

const listOf = (moves) => (moves.length > 12 ? [...moves.slice(0, 5), "…", ...moves.slice(-5)] : moves).join(", ");

/** Calls `start` with the game that the form describes. */
function onPairing(form, start) {
  form.onsubmit = (event) => {
    event.preventDefault();
    const { rival, seat, opening } = form.elements;
    start({ rival: rival.value, first: seat.value === "first", opening: opening.value });
  };
}

const isRival = (name) => [...byId("new-game").elements.rival.options].some((option) => option.value === name);

function fillPairing(form, { rival, first, opening }) {
  if (isRival(rival)) form.elements.rival.value = rival;
  form.elements.seat.value = first ? "first" : "second";
  form.elements.opening.value = opening;
}
