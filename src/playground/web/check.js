// @ts-check
// `check`: each problem once, and the way to play any of its games again.

import { byId, element, listOf, say } from "./dom.js";
import { changeSince, editor, isStarter, watchers } from "./draft.js";
import { commandsView, faultView, outputView, speedNote } from "./logs.js";
import { locateIn, markFault } from "./places.js";
import { Run } from "./run.js";
import { noteRun, watch } from "./watch.js";

/**
 * @typedef {import("./jobs.js").JobEvent} Check
 * @typedef {import("./version.js").Version} Version
 */

/** @type {Record<string, string>} */
const TONES = { pass: "good", warn: "warn", fail: "bad" };

/** @type {(check: Check, version: Version, className: string) => HTMLElement} */
function heading({ name, status, seed, position, time }, version, className) {
  const plan = { route: "repeat", request: { check: name, seed }, found: { status, position, time, version } };
  const title = element("span", {}, element("b", { className: `status ${TONES[status]}` }, status), ` ${name}`);
  const button = element("button", { className, ariaLabel: `Repeat: ${name}`, onclick: () => watch(plan) }, "Repeat");
  return element("div", { className: "toolbar" }, title, seed === undefined ? "" : button);
}

/** @type {(check: Check, version: Version) => void} */
function showCheck(check, version) {
  const isNewProblem = check.status !== "pass" && !check.same_as;
  const brief = element("span", { className: "quiet" }, isNewProblem ? "See above" : check.detail);
  byId("checks").append(element("li", {}, heading(check, version, ""), brief));
  if (!isNewProblem) return;
  if (!byId("problems").firstChild && !changeSince(version)) markFault(check.traceback, version);
  const moves = check.position?.length ? `The moves so far: ${listOf(check.position)}` : "Before any move";
  const position = check.position ? element("p", { className: "quiet" }, moves) : "";
  const fault = faultView(check.detail, check.traceback, locateIn(version));
  const account = [...fault, ...(check.time > check.clock / 2 ? speedNote() : []), ...outputView("It", check.output), ...commandsView(check)];
  byId("problems").append(element("li", {}, heading(check, version, "primary"), position, ...account));
}

function drawSummary() {
  const [checks, version] = [checking.result?.checks ?? [], checking.result?.version];
  byId("all-checks").hidden = !checks.length;
  say(byId("checks-summary"), `All games (${checks.length})${version && changeSince(version) ? ", played before the change" : ""}`);
}
watchers.push(drawSummary);

/** @type {import("./run.js").Kind} */
const KIND = {
  route: "check",
  noun: "check",
  about: "The check tries your bot in the kinds of game where bots often fail.",
  empty: () => ({ checks: [] }),
  show(result) {
    byId("problems").replaceChildren();
    byId("checks").replaceChildren();
    for (const check of result?.checks ?? []) showCheck(check, /** @type {Version} */ (result?.version));
    drawSummary();
  },
  hear(event, { checks, version, status }) {
    if (event.event === "progress") return [`Check ${event.done + 1} of ${event.of}: ${event.name}`];
    if (event.event === "check") {
      checks.push(event);
      showCheck(event, version);
      drawSummary();
      return status;
    }
    const hasWarnings = checks.some((/** @type {Check} */ check) => check.status === "warn");
    const whose = isStarter(version) ? " This is the starter. To check your own bot, open it first." : "";
    return [event.text + whose, !event.passed ? "bad" : hasWarnings ? "warn" : "good"];
  },
};

export function runCheck() {
  noteRun("check");
  editor.mark(null);
  checking.start();
}

export const checking = new Run(KIND, runCheck);
