// @ts-check
// Links to a position, such as `#position=4,5,6&cap=100`. A link holds no code, and starts no bot.

import { Line } from "./dom.js";
import { CAP, LINKED_RULES, SETTINGS, USUAL_RULES, linkValues } from "./settings.js";

const MOST_MOVES = 200;

/**
 * Gives the link's position, or null if it has none. Throws if it is no position.
 * It leaves the address, so that a reload keeps the game that has been played from it.
 * @type {() => number[] | null}
 */
export function takePosition() {
  const text = linkValues().get("position");
  if (text === null) return null;
  history.replaceState(null, "", linkTo(SETTINGS.rules));
  const words = text.split(/[\s,;]+/).filter(Boolean);
  if (words.length > MOST_MOVES) throw new Error(`The link's position has more than the limit of ${MOST_MOVES} moves.`);
  const line = new Line(CAP);
  for (const word of words) {
    const move = /^\d+$/.test(word) ? Number(word) : 0;
    const cause = move < 2 || move > CAP ? `"${word.slice(0, 20)}" is not a number from 2 to ${CAP}` : line.isLegal(move) ? "" : line.witness(move);
    if (cause) throw new Error(`The link's position cannot be played: ${cause}. Ask for the link again.`);
    line.play(move);
  }
  if (line.steps[words.length].legal < 2) throw new Error("The link's position is a game that is over, since only 1 is left.");
  return line.moves;
}

/** @type {(rules: import("./settings.js").Rules, moves?: number[]) => string} */
export function linkTo(rules, moves) {
  if (moves && moves.length > MOST_MOVES) throw new Error(`A link can hold at most ${MOST_MOVES} moves. Step back to an earlier position.`);
  const changed = LINKED_RULES.filter(({ rule }) => rules[rule] !== USUAL_RULES[rule]).map(({ key, rule }) => `${key}=${rules[rule]}`);
  const parts = [...(moves ? [`position=${moves.join()}`] : []), ...changed];
  return location.href.split("#")[0] + (parts.length ? `#${parts.join("&")}` : "");
}
