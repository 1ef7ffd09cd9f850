// @ts-check
// One game on the screen: its clocks, its story, its board and its moves.

import { byId, cut, effectOf, element, enable, listOf, say, showClocks } from "./dom.js";
import { Game, MINE, RIVAL } from "./game.js";
import { Grid } from "./grid.js";

/** @typedef {[headline: string, sentence: string, tone?: import("./dom.js").Tone]} Story */

const MOST_CHIPS = 200;
/** @type {Record<string, string>} */
export const FORFEITS = {
  illegal_move: "made an illegal move",
  not_an_integer: "returned no int",
  timeout: "ran out of time",
  crash: "crashed",
  resource_limit: "went over a limit",
  load_error: "did not load",
  protocol_error: "broke the protocol",
};

/** @type {(game: Game, ending: import("./game.js").Ending) => Story} */
function wordsForEnding(game, { winner, reason }) {
  if (!reason) return ["No result.", ""];
  if (winner === null || winner === undefined) return ["Neither bot loaded.", "", "bad"];
  const [won, lost] = [winner, 1 - winner].map((side) => cut(game.names[side], 22));
  const [youWon, youLost] = [MINE, RIVAL].map((side) => game.isByHand && winner === side);
  const headline = youWon ? "You win." : youLost ? "You lose." : `${won} wins.`;
  const tone = winner === MINE ? "good" : "bad";
  const { moves } = game.line;
  if (reason in FORFEITS) return [headline, `${lost} ${FORFEITS[reason]}${moves.length && reason !== "load_error" ? ` when it had to answer ${moves.at(-1)}` : ""}.`, tone];
  const winners = moves.length - (reason === "named_one" ? 2 : 1);
  const before = winners >= game.opened ? `${won} named ${moves[winners]}. ` : "";
  const loss = reason === "named_one" ? "named 1, and whoever names 1 loses" : `${youLost ? "were" : "was"} left with only 1`;
  return [headline, `${before}${lost} ${loss}.`, tone];
}

export class Table {
  game = new Game({ names: ["", ""], isByHand: true, first: true });
  /** @type {number | null} How many moves in, while the visitor looks at an earlier position. */
  earlier = null;
  /** Called whenever another position, or another state of the game, has been drawn. */
  onDraw = () => {};

  /**
   * @param {HTMLElement} card
   * @param {(number: number) => void} onPick
   */
  constructor(card, onPick) {
    this.part = (/** @type {string} */ name) => /** @type {HTMLElement} */ (card.querySelector(`.${name}`));
    this.grid = new Grid(this.part("board"), this.part("preview"), onPick);
    this.part("back").onclick = () => this.lookAt(this.step - 1);
    this.part("forward").onclick = () => this.lookAt(this.step + 1);
    this.part("chips").onkeydown = (event) => {
      const step = { ArrowLeft: Math.max(this.step - 1, 1), ArrowRight: this.step + 1, Home: 1, End: Infinity }[event.key];
      if (!step || event.altKey) return;
      event.preventDefault();
      this.lookAt(step);
    };
    setInterval(() => this.game.job && !(this.game.isByHand && this.game.toMove === MINE) && this.drawClocks(), 100);
  }

  get step() {
    return this.earlier ?? this.game.length;
  }

  show(/** @type {Game} */ game) {
    Object.assign(this, { game, earlier: null });
    this.advise("");
    this.draw();
  }

  lookAt(/** @type {number} */ step) {
    this.earlier = step < this.game.length ? step : null;
    this.advise("");
    this.draw();
  }

  advise(/** @type {import("./dom.js").Words} */ ...[text, tone]) {
    say(this.part("advice"), text, tone);
  }

  draw() {
    const { game, step } = this;
    this.drawClocks();
    // After a 1 every number is a sum, so the board stays as it was.
    const shown = game.line.moves[step - 1] === 1 ? step - 1 : step;
    this.grid.show(game.line, shown, shown <= game.opened);
    if (shown < step) this.grid.board.cellOf(1)?.setAttribute("class", "last");
    this.drawMoves();
    this.drawStory();
  }

  /** Redraws after a change that leaves the position as it is. */
  drawStory() {
    const [headline, sentence, tone] = this.story();
    say(this.part("headline"), headline, tone);
    say(this.part("last-move"), sentence);
    this.onDraw();
  }

  /** @type {() => Story} */
  story() {
    const { game, step } = this;
    if (game.ending && this.earlier === null) return wordsForEnding(game, game.ending);
    const name = (/** @type {number} */ side) => cut(game.names[side], 22);
    const move = game.line.moves[step - 1];
    let sentence = step ? `From the opening ${listOf(game.line.moves.slice(0, step))}.` : "Nothing has been named yet.";
    if (step > game.opened) sentence = `${name(game.sideOf(step - 1))} named ${move}, which ${effectOf(game.line, step)}.`;
    if (this.earlier !== null) return [`Looking back: move ${step} of ${game.length}.`, sentence];
    if (game.unsent !== undefined) return [`${name(RIVAL)} is getting ready…`, sentence];
    if (game.isByHand && game.toMove === MINE) return ["Your move: pick a number.", sentence];
    return [`${name(game.sideOf(game.length))} is ${game.job || game.isStarting ? "thinking…" : "stopped."}`, sentence];
  }

  /** A thinking bot's clock is an estimate until it has moved. */
  drawClocks() {
    // Waiting for Python to be loaded is on nobody's clock.
    if (byId("loading").textContent) this.game.since = performance.now();
    const { names, left, toMove, isByHand, job, since } = this.game;
    const thought = job ? Math.max((performance.now() - since) / 1000 - 0.5, 0) : 0;
    const shown = left.map((time, side) => (isByHand && side === MINE ? null : Math.max(time - (side === toMove ? thought : 0), 0)));
    showClocks(this.part("clocks"), names, shown, toMove);
  }

  /** The moves are one stop for Tab, and the arrow keys step through them. */
  drawMoves() {
    const { game, step } = this;
    const chips = this.part("chips");
    const hadFocus = chips.contains(document.activeElement);
    const from = Math.max(0, Math.min(step + MOST_CHIPS / 2, game.length) - MOST_CHIPS);
    /** @type {(move: number, offset: number) => HTMLElement} */
    const chip = (move, offset) => {
      const index = from + offset;
      const className = index < game.opened ? "quiet" : `seat-${game.sideOf(index)}`;
      const ariaCurrent = index === step - 1 ? "true" : null;
      return element("button", { className, ariaCurrent, tabIndex: -1, onclick: () => this.lookAt(index + 1) }, move);
    };
    chips.replaceChildren(...game.line.moves.slice(from, from + MOST_CHIPS).map(chip));
    const current = chips.querySelector("[aria-current]") ?? chips.firstChild;
    if (current instanceof HTMLElement) {
      current.tabIndex = 0;
      const [start, end] = [current.offsetLeft - 30, current.offsetLeft + current.offsetWidth + 30];
      chips.scrollLeft = Math.max(Math.min(chips.scrollLeft, start), end - chips.clientWidth);
      if (hadFocus) current.focus({ preventScroll: true });
    }
    enable(this.part("back"), step > 0);
    enable(this.part("forward"), step < game.length);
  }
}
