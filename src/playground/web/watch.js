// @ts-check
// A game of the visitor's bot on the board: against a rival, one of the check's again, or one that it lost.

import { byId, complain, enable, formById, say } from "./dom.js";
import { changeSince, currentVersion, watchers } from "./draft.js";
import { Game, MINE } from "./game.js";
import { GameSlot, backend } from "./jobs.js";
import { commandsView, endingView } from "./logs.js";
import { fillPairing, onPairing } from "./pairing.js";
import { locateIn, markFault } from "./places.js";
import { verdictOnRepeat } from "./repeat-verdict.js";
import { requestOrComplaint } from "./run.js";
import { restore, store } from "./storage.js";
import { FORFEITS, Table } from "./table.js";
import { asRequest, hasSameFiles, liftVersion } from "./version.js";

/**
 * @typedef {import("./jobs.js").JobEvent} JobEvent
 * @typedef {{ route: string, request: Record<string, any>, found?: import("./repeat-verdict.js").Found }} Plan
 *   How to play a game again. Its request lacks the bot. Without a route, it cannot be played again.
 * @typedef {{ step: number, text: string, better?: number }} Lesson The position at which a lost game opens, and why.
 *
 * @typedef {object} View
 * @property {Plan} plan
 * @property {import("./version.js").Version} version
 * @property {Game} game
 * @property {JobEvent[]} waiting The events that have not been shown yet.
 * @property {Record<string, any>} [end] The last event.
 * @property {Lesson} [lesson]
 * @property {boolean} [isConfirming]
 * @property {ReturnType<typeof setTimeout> | null} [timer]
 */

const PAUSE_BETWEEN_MOVES = 350;
const CUT_SHORT = { detail: "It was cut short when the page was left." };
/** @type {Table} */
export const watched = new Table(byId("watched"), (number) => watched.grid.preview(number));
const slot = new GameSlot();

/** @type {View | null} The game on the table. */
let viewing = null;
let lastRun = "check";

export const noteRun = (/** @type {string} */ kind) => store("last run", (lastRun = kind));

/** Plays the game again if that was the last thing to be run, and says whether it was. */
export function watchAgain() {
  const plan = lastRun === "game" && viewing?.plan.route && viewing.plan;
  if (plan) watch(plan);
  return Boolean(plan);
}

/** @type {(view: View) => import("./dom.js").Words} */
function verdict({ plan, version, end, game, lesson, isConfirming }) {
  const change = changeSince(version);
  if (lesson) return [change ? `${change} since this game. ${lesson.text}` : lesson.text];
  if (change) return [`${change} since this game. Repeat plays it with the code as it is now.`];
  if (!game.ending) return [isConfirming ? "It passed. Both versions now play it a few more times, to rule out chance…" : "Playing…"];
  return plan.found && end?.check ? verdictOnRepeat(plan.found, version, end.check, game.line.moves) : ["Repeat plays it again with the same seed, after any edit."];
}

function drawWatched() {
  if (!viewing) return;
  const { game, waiting, lesson } = viewing;
  say(byId("verdict"), ...verdict(viewing));
  say(byId("stop"), waiting.at(-1)?.event === "end" ? "Skip" : "Stop");
  enable(byId("stop"), !game.ending);
  const better = (watched.step === lesson?.step && lesson.better) || null;
  if (better !== watched.grid.hinted) watched.grid.markHint(better);
}
watched.onDraw = drawWatched;
watchers.push(drawWatched);

function show(/** @type {View} */ view) {
  const { plan, game, version, end, lesson } = (viewing = view);
  byId("watched").hidden = false;
  byId("again").hidden = !plan.route;
  byId("watched-title").textContent = byId("watched-title").title = plan.found ? `Check: ${plan.request.check}` : `Against ${plan.request.rival}`;
  watched.grid.markHint(null);
  watched.show(game);
  if (lesson) watched.lookAt(lesson.step);
  // A forfeit is about the move that it failed to answer.
  if (String(game.ending?.reason) in FORFEITS && game.length) watched.grid.reveal(game.line.moves[game.length - 1]);
  watched.part("logs").replaceChildren(...(game.ending ? [...endingView(game, game.ending, locateIn(version)), ...commandsView(end?.check ?? end ?? {})] : []));
}

/** @type {(view: View, ending?: import("./game.js").Ending) => void} */
function storeWatched({ plan, version, end, game, lesson }, ending) {
  store("watched", { plan, version, lesson, game: { ...game.toJSON(), ending: ending ?? game.ending }, end: { check: end?.check, reproduce: end?.reproduce } });
}

/** @type {(view: View, count: number) => void} */
function showEvents(view, count) {
  const events = view.waiting.splice(0, count);
  for (const event of events) {
    if (event.event === "start") view.game = Game.started(event, false);
    if (event.event === "end") view.end = event;
    view.isConfirming = event.event === "confirming";
    view.game.apply(event);
  }
  if (view !== viewing) return;
  if (!view.game.ending) return view.game === watched.game ? watched.draw() : watched.show(view.game);
  show(view);
  markFault(view.game.ending.tracebacks?.[MINE], view.version);
  // A reload breaks the job off before the page hears that it is being left.
  storeWatched(view, events.at(-1)?.event === "lost" ? CUT_SHORT : undefined);
  // The card has grown, perhaps off the screen.
  const { top } = byId("watched").getBoundingClientRect();
  if (top > 0 && top < innerHeight && !changeSince(view.version)) byId("watched").scrollIntoView({ block: "nearest" });
}

/** A game against a rival is shown at a pace that can be followed, and faster the longer it is. */
function pace(/** @type {View} */ view) {
  const isPaced = !view.plan.found;
  const play = () => {
    view.timer = null;
    if (view !== viewing || !view.waiting.length) return;
    showEvents(view, isPaced ? Math.ceil(view.waiting.length / 12) : Infinity);
    pace(view);
  };
  if (view.waiting.length) view.timer ??= setTimeout(play, isPaced ? PAUSE_BETWEEN_MOVES : 30);
}

/** @type {(view: View, takesFocus: boolean) => void} */
function putOnTheTable(view, takesFocus) {
  watched.grid.reset();
  show(view);
  markFault(view.game.ending?.tracebacks?.[MINE], view.version);
  byId("watched").scrollIntoView({ block: "nearest" });
  if (takesFocus) byId("watched-title").focus({ preventScroll: true });
}

export function watch(/** @type {Plan} */ plan) {
  const version = currentVersion();
  const bot = requestOrComplaint(version);
  if (!bot) return;
  const { found } = plan;
  const isTriedFix = found && found.status !== "pass" && !hasSameFiles(found.version, version);
  const before = isTriedFix ? { before: asRequest(found.version), took: found.time ?? 0 } : {};
  const asker = document.activeElement;
  /** @type {View | undefined} */
  let view;
  noteRun("game");
  slot.start(plan.route, { ...plan.request, ...before, ...bot }, (event) => {
    if (view) {
      view.waiting.push(event.event === "lost" ? { ...event, text: "It was cut short: the judge stopped, or too many games were running at once." } : event);
      pace(view);
      return drawWatched();
    }
    if (event.event !== "start") return event.event === "lost" || complain(event.text);
    view = { plan: { ...plan, request: { seed: event.seed, ...plan.request } }, version, game: Game.started(event, false), waiting: [] };
    view.game.apply(event);
    putOnTheTable(view, document.activeElement === asker && !byId("draft").contains(asker) && !byId("watched").contains(asker));
  });
}

/** Shows a game that is over. */
export function review(/** @type {View} */ view) {
  slot.leave();
  putOnTheTable(view, true);
  storeWatched(view);
}

/** Shows the stored game, if there is one. */
export function startWatching() {
  const resume = (/** @type {any} */ { plan, version, game, ...stored }) => {
    const found = plan.found && { ...plan.found, version: liftVersion(plan.found.version) };
    show({ ...stored, plan: { ...plan, found }, version: liftVersion(version), game: new Game({ ...game, ending: game.ending ?? CUT_SHORT }), waiting: [] });
    if (!found && !stored.lesson) fillPairing(formById("watch"), plan.request);
  };
  restore("last run", (kind) => (lastRun = kind));
  if (restore("watched", resume)) return;
  viewing = null;
  byId("watched").hidden = true;
}

onPairing(formById("watch"), (request) => watch({ route: "game", request }));
byId("again").onclick = () => viewing && watch(viewing.plan);
// The game catches up first, and may turn out to be over. If not, it is stopped to get its prints.
byId("stop").onclick = () => {
  if (!viewing) return;
  showEvents(viewing, Infinity);
  const { job } = viewing.game;
  if (job) backend.tell("stop", { game: job.game }).catch((error) => complain(error.message));
};
addEventListener("pagehide", () => {
  if (!viewing || viewing.game.ending) return;
  showEvents(viewing, Infinity);
  if (!viewing.game.ending) storeWatched(viewing);
});
