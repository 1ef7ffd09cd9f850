// @ts-check
// What every view uses. Text only ever enters the page as text.

import { Refusal } from "./api.js";

// The results pages share their replay, which is made of ordinary scripts with global names.
/* global Replay, counted, element, grouped, isForfeit, turningPoint */
const [TheReplay, theCounted, theElement, theGrouped, theIsForfeit, theTurningPoint] = [Replay, counted, element, grouped, isForfeit, turningPoint];
export { TheReplay as Replay, theCounted as counted, theElement as element, theGrouped as grouped, theIsForfeit as isForfeit, theTurningPoint as turningPoint };

export const byId = (/** @type {string} */ id) => /** @type {HTMLInputElement} */ (document.getElementById(id));
export const inside = (/** @type {Element} */ parent, /** @type {string} */ selector) => /** @type {HTMLElement} */ (parent.querySelector(selector));
export const when = (/** @type {string} */ time) => new Date(time).toLocaleString(undefined, { day: "numeric", month: "short", hour: "numeric", minute: "2-digit", timeZoneName: "short" });
export const signed = (/** @type {number} */ elo) => elo.toLocaleString("en", { signDisplay: "exceptZero", maximumFractionDigits: 0, roundingMode: "halfEven", useGrouping: false });
export const quiet = (/** @type {(Node | string)[]} */ ...children) => element("p", { className: "quiet" }, ...children);

/** @type {(route: Record<string, string | number | null | undefined>) => string} */
export function linkTo(route) {
  const parts = Object.entries(route).filter(([, value]) => value ?? false);
  return `#${new URLSearchParams(parts.map(([name, value]) => [name, String(value)]))}`;
}

/** @type {(game: import("./api.js").GameName) => string} */
export const nameOfGame = ({ stage, id }) => (stage === "practice" ? `Practice game ${id}` : `Game ${id}${stage === "final" ? " of the final" : ""}`);

/** @type {(parent: Node, children: (Node | string)[]) => void} */
function update(parent, children) {
  children.forEach((child, index) => {
    const [old, made] = [parent.childNodes[index], typeof child === "string" ? new Text(child) : child];
    if (!old) parent.appendChild(made);
    else if (old.cloneNode().isEqualNode(made.cloneNode())) update(old, [...made.childNodes]);
    else old.replaceWith(made);
  });
  while (parent.childNodes.length > children.length) parent.lastChild?.remove();
}

/**
 * Gives `parent` these children, and changes only what differs. So the focus, a selection and a
 * click survive the next look at the server. An old element may stay, so none may have a handler.
 * @type {(parent: Element, ...children: (Node | string | false | null | undefined)[]) => void}
 */
export function show(parent, ...children) {
  const focused = document.activeElement;
  update(parent, children.flatMap((child) => child || []));
  if (focused instanceof HTMLAnchorElement && !focused.isConnected) {
    [...parent.querySelectorAll("a")].find((link) => link.href === focused.href)?.focus({ preventScroll: true });
  }
}

/** @type {(error: unknown) => string} */
export const inWords = (error) => (error instanceof Refusal ? error.message : "The contest did not answer. Check your connection, and try again.");

/** With no text, it takes the last complaint back. */
export function complain(text = "") {
  Object.assign(byId("error"), { textContent: text, hidden: !text });
  if (text) byId("error").focus();
}

/** Makes the page look at the server now. */
export const refresh = () => void dispatchEvent(new Event("refresh"));

/**
 * Sends a form once at a time, and shows what `submit` says or why it failed.
 * @type {(id: string, submit: () => Promise<string>) => void}
 */
export function onSubmit(id, submit) {
  const [form, answer] = [byId(id), inside(byId(id), ".answer")];
  let isSending = false;
  form.onsubmit = async (event) => {
    event.preventDefault();
    if (isSending) return;
    isSending = true;
    Object.assign(answer, { textContent: "Sending…", className: "answer" });
    const [textContent, tone] = await submit().then((text) => [text, ""], (error) => [inWords(error), "bad"]);
    Object.assign(answer, { textContent, className: `answer ${tone}` });
    isSending = false;
    refresh();
  };
}

/**
 * With a `label` it also asks for a text, and gives that. It gives null if the answer is no.
 * @type {(question: string, yes: string, label?: string) => Promise<string | null>}
 */
export function confirm(question, yes, label = "") {
  const dialog = /** @type {HTMLDialogElement} */ (document.getElementById("dialog"));
  [byId("dialog-text").textContent, byId("dialog-yes").textContent, byId("dialog-label").textContent, byId("dialog-field").hidden] = [question, yes, label, !label];
  Object.assign(byId("dialog-reason"), { value: "", required: Boolean(label) });
  dialog.returnValue = "";
  dialog.showModal();
  return new Promise((resolve) => (dialog.onclose = () => resolve(dialog.returnValue === "yes" ? byId("dialog-reason").value : null)));
}
