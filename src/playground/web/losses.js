// @ts-check
// The games that a bot lost while its strength was measured. Each opens at its mistake.

import { element } from "./dom.js";
import { Game } from "./game.js";
import { isRival } from "./pairing.js";
import { FORFEITS } from "./table.js";
import { review } from "./watch.js";

/**
 * @typedef {import("./jobs.js").JobEvent} JobEvent
 * @typedef {{ index: number, move: number, better: number | null }} Mistake
 * @typedef {{ rival: string, number: number, start: JobEvent, moves: number[], left: number[], end: JobEvent, mistake: Mistake | null, unjudged: boolean }} Loss
 */

/** Whether the bot could have done better in it. */
export const isInstructive = (/** @type {Loss} */ { mistake, end }) => Boolean(mistake) || end.reason !== "forced_one";

/** @type {(loss: Loss) => import("./watch.js").Lesson & { brief: string }} */
function lessonOf({ start, moves, end, mistake, unjudged }) {
  const opened = start.opening.length;
  if (end.reason in FORFEITS) return { step: opened + moves.length, brief: `it ${FORFEITS[end.reason]}`, text: `Your bot ${FORFEITS[end.reason]} here.` };
  if (mistake) {
    const { index, move, better } = mistake;
    const instead = better ? `${better} would have won.` : "A theorem says that it had a winning move.";
    return { step: opened + index, better: better ?? undefined, brief: `your bot named ${move}${better ? `, but ${better} would have won` : " in a won position"}`, text: `Here your bot named ${move}, which threw the win away. ${instead}` };
  }
  if (end.reason === "named_one") return { step: opened + moves.length - 1, brief: "your bot named 1", text: "Here your bot named 1, although other moves were left." };
  if (unjudged) return { step: opened, brief: "no mistake was found", text: "The solver found no mistake, but some of these positions are too large for it." };
  return { step: opened, brief: "it never had a winning move", text: "Your bot never had a winning move in this game, since its rival made no mistake." };
}

/** @type {(loss: Loss, version: import("./version.js").Version) => void} */
function open(loss, version) {
  const { rival, start, moves, left, end } = loss;
  const game = Game.started(start, false);
  for (const event of [start, ...moves.map((move) => ({ event: "move", move, left })), end]) game.apply(event);
  const request = { rival, first: start.first, opening: start.opening.join(), seed: start.seed, warm_up: start.opening.length > 0 };
  review({ plan: { route: isRival(rival) ? "game" : "", request }, version, game, waiting: [], lesson: lessonOf(loss) });
}

/** @type {(loss: Loss, version: import("./version.js").Version) => HTMLElement} */
export function lossView(loss, version) {
  const text = `Game ${loss.number} against ${loss.rival}: ${lessonOf(loss).brief}`;
  return element("li", {}, element("button", { className: "line", onclick: () => open(loss, version) }, text));
}
