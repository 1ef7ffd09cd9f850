// @ts-check
// A game as the page knows it. It outlasts its job, and can be stored.

import { Line } from "./dom.js";
import { CAP, CLOCK } from "./settings.js";

/**
 * @typedef {import("./jobs.js").JobEvent} JobEvent
 * @typedef {{ detail: string, winner?: number | null, reason?: string, outputs?: string[], tracebacks?: (string | null)[] }} Ending
 * @typedef {{ names: string[], isByHand: boolean, first: boolean, opening?: number[], moves?: number[], left?: number[], ending?: Ending | null }} StoredGame
 */

/** The sides, which index every pair here. The back end's pairs are in the order of moving. */
export const [MINE, RIVAL] = [0, 1];

export class Game {
  /** @type {JobEvent | null} While a job plays it, that job's `start` event. */
  job = null;
  since = performance.now();
  /** In a game by hand: whether a job has been asked for, and has not yet begun. */
  isStarting = false;
  /** Whether the job is waiting for the visitor's move. */
  isAsked = false;
  /** @type {string | undefined} A move that waits for the job to ask. */
  unsent = undefined;
  /** Whether a move is on its way to the job. */
  isSent = false;
  /** The last move that the visitor gave, as they typed it. */
  typed = "";

  /**
   * `first` says whether the visitor's side moves first after the opening. Throws on an illegal move.
   * @param {StoredGame} stored
   */
  constructor({ names, isByHand, first, opening = [], moves = [], left = [CLOCK, CLOCK], ending = null }) {
    this.isByHand = isByHand;
    this.first = first;
    /** @type {Ending | null} */
    this.ending = ending;
    this.opened = opening.length;
    this.line = new Line(CAP);
    this.names = [MINE, RIVAL].map((side) => String(names[side]));
    this.left = [MINE, RIVAL].map((side) => Math.min(left[side], isByHand ? CLOCK : Infinity));
    for (const move of [...opening, ...moves]) {
      if (!Number.isInteger(move) || !this.line.isLegal(move)) throw new RangeError(`${move} is not legal`);
      // Stored between the last move and the verdict, a game goes on from before that move.
      if (move !== 1 || ending) this.line.play(move);
    }
  }

  /** @type {(event: JobEvent, isByHand: boolean) => Game} */
  static started(event, isByHand) {
    const [mine, rival] = event.first ? event.names : event.names.toReversed();
    return new Game({ names: [isByHand ? "You" : mine, rival], isByHand, first: event.first, opening: event.opening, left: [event.clock ?? CLOCK, event.clock ?? CLOCK] });
  }

  toJSON() {
    const { names, isByHand, first, left, ending, opened, line } = this;
    return { names, isByHand, first, left, ending, opening: line.moves.slice(0, opened), moves: line.moves.slice(opened) };
  }

  get length() {
    return this.line.moves.length;
  }

  /** @param {number} index */
  sideOf(index) {
    return (index - this.opened) % 2 === (this.first ? 0 : 1) ? MINE : RIVAL;
  }

  get toMove() {
    return this.ending ? null : this.sideOf(this.length);
  }

  /** @param {JobEvent} event */
  apply(event) {
    /** @type {<T>(pair: T[]) => T[]} */
    const bySide = (pair) => (this.job?.first ? pair : pair?.toReversed());
    if (event.event === "turn" || event.event === "confirming") return;
    this.since = performance.now();
    if (event.event === "start") {
      this.job = event;
    } else if (event.event === "move") {
      this.line.play(event.move);
      this.left = bySide(event.left);
    } else if (event.event === "end") {
      const { reason, detail } = event;
      const winner = event.winner === null ? null : bySide(this.job?.names).indexOf(event.winner);
      if (reason === "timeout") this.left[this.sideOf(this.length)] = 0;
      this.ending = { winner, reason, detail, outputs: bySide(event.outputs), tracebacks: bySide(event.tracebacks) };
    } else if (!this.isByHand) {
      this.ending = { detail: event.text, outputs: bySide(event.logs), tracebacks: bySide(event.tracebacks) ?? [event.detail] };
    }
    if (event.event !== "start" && event.event !== "move") this.job = null;
  }
}
