// @ts-check
// The forms in which a rival, a seat and an opening are chosen.

import { element, field, formById } from "./dom.js";
import { SETTINGS } from "./settings.js";

/** @typedef {{ rival: string, first: boolean, opening: string }} Pairing */

export const isRival = (/** @type {string} */ name) => SETTINGS.rivals.some((rival) => rival.name === name);

export const rivalOptions = () => SETTINGS.rivals.map(({ name, about }) => element("option", { value: name }, about ? `${name} (${about})` : name));

/** @type {(form: HTMLFormElement, start: (pairing: Pairing) => void) => void} */
export function onPairing(form, start) {
  form.onsubmit = (event) => {
    event.preventDefault();
    start({ rival: field(form, "rival").value, first: field(form, "seat").value === "first", opening: field(form, "opening").value });
  };
}

/** @type {(form: HTMLFormElement, pairing: { rival?: string, first: boolean, opening: string }) => void} */
export function fillPairing(form, { rival = "", first, opening }) {
  if (isRival(rival)) field(form, "rival").value = rival;
  field(form, "seat").value = first ? "first" : "second";
  field(form, "opening").value = opening;
}

for (const id of ["new-game", "watch"]) field(formById(id), "rival").append(...rivalOptions());
// A first game on the static site should not have to wait for Python.
if (SETTINGS.site) field(formById("new-game"), "rival").selectedIndex = SETTINGS.rivals.findLastIndex((rival) => !rival.isPython);
