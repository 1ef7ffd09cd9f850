// @ts-check
// What a bot left behind: its traceback, whose lines may lead into the editor, and what it printed.

import { complain, element } from "./dom.js";
import { MINE, RIVAL } from "./game.js";
import { SETTINGS } from "./settings.js";

/**
 * @typedef {{ label: string, go: () => void }} Place A line of the visitor's own code.
 * @typedef {(frame: string) => Place | null} Locate It finds the place that a line of a traceback names.
 */

const SLOWER_HERE = "Python is usually slower in a browser than in the real judge, and much slower on a phone. So a bot that is only slow here may be fast enough there.";

/** On the static site, a note for a bot that was short of time. */
export const speedNote = () => (SETTINGS.site ? [element("p", { className: "quiet" }, SLOWER_HERE)] : []);

/** @type {(label: string, place: Place) => HTMLElement} */
const lineButton = (label, { go }) => element("button", { className: "line", onclick: go }, label);

/** @type {(traceback: string | null | undefined, locate?: Locate) => Place | null} */
const innermostPlace = (traceback, locate) => (traceback ?? "").split("\n").map((line) => locate?.(line)).findLast(Boolean) ?? null;

/** @type {(text: string, locate?: Locate) => HTMLElement} */
function logView(text, locate) {
  const linked = (/** @type {string} */ line) => {
    const place = locate?.(line);
    const margin = line.search(/File "/);
    return place ? [line.slice(0, margin), lineButton(line.slice(margin), place), "\n"] : [`${line}\n`];
  };
  const log = element("pre", { className: "log", tabIndex: 0 }, ...text.trimEnd().split("\n").flatMap(linked));
  // Its last lines are nearest to the error.
  requestAnimationFrame(() => (log.scrollTop = log.scrollHeight));
  return log;
}

/**
 * A sentence on what went wrong, with the way to its line, and the traceback.
 * @type {(detail: string, traceback: string | null | undefined, locate?: Locate) => HTMLElement[]}
 */
export function faultView(detail, traceback, locate) {
  const place = innermostPlace(traceback, locate);
  const sentence = element("p", {}, detail && detail.replace(/\.?$/, ". "), place ? lineButton(`Go to ${place.label}`, place) : "");
  return traceback ? [sentence, logView(traceback, locate)] : [sentence];
}

/** @type {(name: string, output?: string) => HTMLElement[]} */
export const outputView = (name, output) => (output ? [element("p", { className: "quiet" }, `${name} printed:`), logView(output)] : []);

/**
 * Shows the prints and tracebacks of a finished game. `locate` is for the visitor's bot, if one played.
 * @type {(game: import("./game.js").Game, ending: import("./game.js").Ending, locate?: Locate) => HTMLElement[]}
 */
export function endingView({ names }, { reason, detail, outputs, tracebacks }, locate) {
  const side = tracebacks?.[MINE] ? MINE : RIVAL;
  const isOnTheBoard = reason === "named_one" || reason === "forced_one";
  const whose = !reason && side === RIVAL && tracebacks?.[RIVAL] ? ` It was ${names[RIVAL]} that was running` : "";
  const fault = isOnTheBoard ? [] : faultView(detail + whose, tracebacks?.[side], side === MINE ? locate : undefined);
  return [...fault, ...(reason === "timeout" ? speedNote() : []), ...names.flatMap((name, side) => outputView(name, outputs?.[side]))];
}

/** @type {(commands: Record<string, any>) => HTMLElement[]} */
export function commandsView({ reproduce, move_command }) {
  /** @type {(label: string, command?: string) => HTMLElement[]} */
  const row = (label, command = "") => {
    const code = element("code", {}, command);
    const copy = async () => {
      getSelection()?.selectAllChildren(code);
      const isCopied = await navigator.clipboard?.writeText(command).then(() => true, () => false);
      if (!isCopied) complain("The browser did not allow copying. The text is selected, so press Ctrl+C.");
    };
    const button = element("button", { onclick: copy }, "Copy");
    return command ? [element("p", { className: "quiet" }, label), element("div", { className: "command toolbar" }, code, button)] : [];
  };
  if (!reproduce) return [];
  const game = row("This plays the same game. Run it in your file's folder. Download any edits first.", reproduce);
  const move = row("This runs only that turn. Add --debug or --profile to debug it.", move_command);
  const summary = element("summary", {}, SETTINGS.site ? "If you have sylver-judge installed" : "On the command line");
  return [element("details", { className: "commands" }, summary, ...game, ...move)];
}
