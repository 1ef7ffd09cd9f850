// @ts-check
// A hint, which belongs to one position and goes when the table shows another.

import { complain } from "./dom.js";
import { startJob } from "./jobs.js";

export class Hint {
  /** @type {{ game: import("./game.js").Game, step: number } | null} The game and the number of moves that it is about. */
  subject = null;
  isWaiting = false;
  cancel = () => {};

  /** @param {import("./table.js").Table} table */
  constructor(table) {
    this.table = table;
  }

  ask() {
    const { table } = this;
    this.drop();
    Object.assign(this, { subject: { game: table.game, step: table.step }, isWaiting: true });
    table.advise("The solver is thinking, for up to 3 seconds…");
    this.cancel = startJob("hint", { moves: table.game.line.moves.join() }, ({ event, text, move }) => {
      this.isWaiting = false;
      if (event !== "end") complain(text);
      table.advise(event === "end" ? text : "", move ? "good" : "");
      table.grid.markHint(move ?? null);
      table.drawStory();
    });
    table.drawStory();
  }

  drop() {
    if (!this.subject) return;
    this.cancel();
    Object.assign(this, { subject: null, isWaiting: false });
    this.table.advise("");
    this.table.grid.markHint(null);
  }

  dropIfPassed() {
    if (this.subject?.game !== this.table.game || this.subject.step !== this.table.step) this.drop();
  }
}
