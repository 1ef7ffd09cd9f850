// A game as the page knows it. It outlasts its job on the server, and can be stored.

/** The sides, which index every pair here. The server's pairs are in the order of moving. */
const [MINE, RIVAL] = [0, 1];

class Game {
  /** While a job plays it, that job's `start` event. */
  job = null;
  since = performance.now();
  /** By hand: a job has been asked for; it awaits a move; a move awaits it; one is on its way. */
  isStarting = false;
  isAsked = false;
  unsent = undefined;
  isSent = false;

  /** `first` says whether the visitor's side moves first after the opening. Throws on an illegal move. */
  constructor({ names, isByHand, first, opening = [], moves = [], left = [CLOCK, CLOCK], ending = null }) {
    Object.assign(this, { isByHand, first, ending, opened: opening.length, line: new Line(CAP) });
    this.names = [MINE, RIVAL].map((side) => String(names[side]));
    this.left = [MINE, RIVAL].map((side) => Math.min(left[side], CLOCK));
    for (const move of [...opening, ...moves]) {
      if (!Number.isInteger(move) || !this.line.isLegal(move)) throw new RangeError(`${move} is not legal`);
      // Stored between the last move and the verdict, a game goes on from before that move.
      if (move !== 1 || ending) this.line.play(move);
    }
  }

  static started(event, isByHand) {
    const [mine, rival] = event.first ? event.names : event.names.toReversed();
    return new Game({ names: [isByHand ? "You" : mine, rival], isByHand, first: event.first, opening: event.opening });
  }

  toJSON() {
    const { names, isByHand, first, left, ending, opened, line } = this;
    return { names, isByHand, first, left, ending, opening: line.moves.slice(0, opened), moves: line.moves.slice(opened) };
  }

  get length() {
    return this.line.moves.length;
  }

  sideOf(index) {
    return (index - this.opened) % 2 === (this.first ? 0 : 1) ? MINE : RIVAL;
  }

  get toMove() {
    return this.ending ? null : this.sideOf(this.length);
  }

  apply(event) {
    const bySide = (pair) => (this.job.first ? pair : pair.toReversed());
    if (event.event !== "turn") this.since = performance.now();
    if (event.event === "start") {
      this.job = event;
    } else if (event.event === "move") {
      this.line.play(event.move);
      this.left = bySide(event.left);
    } else if (event.event === "end") {
      const { reason, detail } = event;
      const winner = event.winner === null ? null : bySide(this.job.names).indexOf(event.winner);
      if (reason === "timeout") this.left[this.toMove] = 0;
      this.ending = { winner, reason, detail, outputs: bySide(event.outputs), tracebacks: bySide(event.tracebacks) };
    } else if (event.event !== "turn" && !this.isByHand) {
      this.ending = { detail: event.text, outputs: event.logs && bySide(event.logs) };
    }
    if (!["start", "move", "turn"].includes(event.event)) this.job = null;
  }
}
