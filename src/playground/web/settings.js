// @ts-check
// What the back end has told the page about itself, and what the page's link adds to that.

import { byId, grouped } from "./dom.js";

/**
 * @typedef {{ max_move: number, clock: number, remaining: string, time_arg: string }} Rules
 * @typedef {{ files: Record<string, string>, python: string, notice: string }} Site
 *
 * @typedef {object} Settings
 * @property {Rules} rules
 * @property {{ name: string, about: string, isPython: boolean }[]} rivals
 * @property {boolean} runsBots Whether the visitor's own bot may be run.
 * @property {string} starter The code that the editor starts with.
 * @property {number} largestBot In bytes.
 * @property {number} longestFileName In bytes.
 * @property {[number, number]} caps The smallest and the largest cap that a game may have.
 * @property {number} longestClock
 * @property {boolean} [hasOwnBot] Whether `serve` was given a bot to open.
 * @property {boolean} [hasRubric] Whether `serve` was given a rubric.
 * @property {Site} [site] Only the static site has this.
 */

/** @type {Settings} */
export const SETTINGS = JSON.parse(byId("settings").textContent);
export const USUAL_RULES = SETTINGS.rules;

/** @type {(low: number, high: number, isWhole: boolean) => (text: string) => number | null} */
const numberIn = (low, high, isWhole) => (text) => {
  const number = /^[\d.]+$/.test(text) ? Number(text) : NaN;
  return number >= low && number <= high && (!isWhole || Number.isInteger(number)) ? number : null;
};
/** @type {(...words: string[]) => (text: string) => string | null} */
const oneOf = (...words) => (text) => (words.includes(text) ? text : null);

/** @type {{ key: string, rule: keyof Rules, read: (text: string) => unknown, allowed: string }[]} The rules that a link can set. */
export const LINKED_RULES = [
  { key: "cap", rule: "max_move", read: numberIn(...SETTINGS.caps, true), allowed: `a whole number from ${SETTINGS.caps.map(grouped).join(" to ")}` },
  { key: "clock", rule: "clock", read: numberIn(0.1, SETTINGS.longestClock, false), allowed: `from 0.1 to ${grouped(SETTINGS.longestClock)} seconds` },
  { key: "remaining", rule: "remaining", read: oneOf("finite", "always"), allowed: "finite or always" },
  { key: "time-arg", rule: "time_arg", read: oneOf("left", "used"), allowed: "left or used" },
];

export const linkValues = () => new URLSearchParams(location.hash.slice(1));

/** Gives the rules that the link asks for, and what is wrong with them. `serve` keeps those of its flags. */
export function rulesOfLink() {
  const rules = { ...USUAL_RULES };
  const problems = [];
  for (const { key, rule, read, allowed } of LINKED_RULES) {
    const text = linkValues().get(key);
    const value = text === null ? rules[rule] : read(text);
    if (value === null && text !== null) problems.push(`The link's ${key} must be ${allowed}, so it stays at ${rules[rule]}.`);
    else if (SETTINGS.site) Object.assign(rules, { [rule]: value });
    else if (value !== rules[rule]) problems.push(`The link's ${key} is ${value}, but this server's is ${rules[rule]}. The flags of the serve command set the rules.`);
  }
  return { rules, problems };
}

SETTINGS.rules = rulesOfLink().rules;
export const CAP = SETTINGS.rules.max_move;
export const CLOCK = SETTINGS.rules.clock;
