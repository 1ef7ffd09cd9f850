// @ts-check
// What every part of the page uses. Text only ever enters through textContent.

// The results pages share board.js, which is an ordinary script with global names.
/* global Board, Line, effectOf, element, grouped, showClocks */
const [TheBoard, TheLine, theEffectOf, theElement, theGrouped, theShowClocks] = [Board, Line, effectOf, element, grouped, showClocks];
export { TheBoard as Board, TheLine as Line, theEffectOf as effectOf, theElement as element, theGrouped as grouped, theShowClocks as showClocks };

/**
 * @typedef {"" | "good" | "warn" | "bad"} Tone
 * @typedef {[text: string, tone?: Tone]} Words
 */

/** @type {(id: string) => HTMLElement} */
export const byId = (id) => /** @type {HTMLElement} */ (document.getElementById(id));
export const inputById = (/** @type {string} */ id) => /** @type {HTMLInputElement} */ (byId(id));
export const formById = (/** @type {string} */ id) => /** @type {HTMLFormElement} */ (byId(id));

/** @type {(form: HTMLFormElement, name: string) => HTMLSelectElement} A text box is used in the same way. */
export const field = (form, name) => /** @type {HTMLSelectElement} */ (form.elements.namedItem(name));

// Some parts of the page appear twice, and are written once.
for (const place of document.querySelectorAll("[data-copy]")) {
  place.replaceWith(/** @type {HTMLTemplateElement} */ (byId(String(place.getAttribute("data-copy")))).content.cloneNode(true));
}

/**
 * A button that is really disabled loses the focus, so these only say that they are.
 * @type {(button: HTMLElement, isEnabled: boolean) => void}
 */
export function enable(button, isEnabled) {
  button.ariaDisabled = isEnabled ? null : "true";
}

/** @param {MouseEvent} event */
function ignoreIfDisabled(event) {
  if (!(event.target instanceof Element && event.target.closest("[aria-disabled=true]"))) return;
  event.preventDefault();
  event.stopPropagation();
}
addEventListener("click", ignoreIfDisabled, { capture: true });

/**
 * Text that is the same is left alone, or a screen reader would read it again.
 * @type {(node: Element, text: string, tone?: Tone) => void}
 */
export function say(node, text, tone = "") {
  if (node.textContent !== text) node.textContent = text;
  for (const name of ["good", "warn", "bad"]) node.classList.toggle(name, name === tone);
}

/** Says why something was not done. With no text, takes that back. */
export function complain(text = "") {
  byId("notice").hidden = !text;
  byId("notice-text").textContent = text;
}
byId("dismiss").onclick = () => complain();

/**
 * Opens a dialog. `onAnswer` gets the value of the button that closes it, and is not called after Esc.
 * @type {(id: string, text: string, onAnswer: (value: string) => void) => void}
 */
export function ask(id, text, onAnswer) {
  const dialog = /** @type {HTMLDialogElement} */ (byId(id));
  byId(`${id}-text`).textContent = text;
  // A handler that returned false would keep the dialog open.
  dialog.onsubmit = ({ submitter }) => void onAnswer(String(submitter?.getAttribute("value")));
  if (!dialog.open) dialog.showModal();
}

/** @type {(text: string, longest: number) => string} */
export const cut = (text, longest) => ([...text].length > longest ? `${[...text].slice(0, longest - 1).join("")}…` : text);

/** @type {(moves: number[]) => string} */
export const listOf = (moves) => (moves.length > 12 ? [...moves.slice(0, 5), "…", ...moves.slice(-5)] : moves).join(", ");
