// One game on the screen: its clocks, its story, its board and its moves.

const MOST_CHIPS = 200;
const FORFEITS = {
  illegal_move: "made an illegal move",
  not_an_integer: "returned no int",
  timeout: "ran out of time",
  crash: "crashed",
  resource_limit: "went over a limit",
  load_error: "did not load",
  protocol_error: "broke the protocol",
};

/** The headline of a game that is over, a sentence under it, and their tone. */
function wordsForEnding({ names, isByHand, line, ending: { winner, reason } }) {
  if (!reason) return ["No result.", ""];
  if (winner === null) return ["Neither bot loaded.", "", "bad"];
  const [won, lost] = [winner, 1 - winner].map((side) => cut(names[side], 22));
  const [youWon, youLost] = [MINE, RIVAL].map((side) => isByHand && winner === side);
  const onTheBoard = { named_one: "named 1, and whoever names 1 loses", forced_one: `${youLost ? "were" : "was"} left with only 1` };
  const headline = youWon ? "You win." : youLost ? "You lose." : `${won} wins.`;
  const when = line.moves.length && reason !== "load_error" ? ` when it had to answer ${line.moves.at(-1)}` : "";
  return [headline, `${lost} ${onTheBoard[reason] ?? FORFEITS[reason] + when}.`, winner === MINE ? "good" : "bad"];
}

class Table {
  game = null;
  /** How many moves in, while the visitor looks at an earlier position. */
  earlier = null;
  /** Called whenever another position, or another state of the game, has been drawn. */
  onDraw = () => {};

  constructor(card, onPick) {
    this.part = (name) => card.querySelector(`.${name}`);
    this.grid = new Grid(this.part("board"), this.part("preview"), onPick);
    this.part("back").onclick = () => this.lookAt(this.step - 1);
    this.part("forward").onclick = () => this.lookAt(this.step + 1);
    this.part("chips").onkeydown = (event) => {
      const step = { ArrowLeft: Math.max(this.step - 1, 1), ArrowRight: this.step + 1, Home: 1, End: Infinity }[event.key];
      if (!step || event.altKey) return;
      event.preventDefault();
      this.lookAt(step);
    };
    setInterval(() => this.game?.job && !(this.game.isByHand && this.game.toMove === MINE) && this.drawClocks(), 100);
  }

  get step() {
    return this.earlier ?? this.game.length;
  }

  show(game) {
    Object.assign(this, { game, earlier: null });
    this.advise("");
    this.draw();
  }

  lookAt(step) {
    this.earlier = step < this.game.length ? step : null;
    this.advise("");
    this.draw();
  }

  advise(text, tone) {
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

  story() {
    const { game, step } = this;
    if (game.ending && this.earlier === null) return wordsForEnding(game);
    const name = (side) => cut(game.names[side], 22);
    const move = game.line.moves[step - 1];
    let sentence = step ? `From the opening ${listOf(game.line.moves.slice(0, step))}.` : "Nothing has been named yet.";
    if (step > game.opened) sentence = `${name(game.sideOf(step - 1))} named ${move}, which ${effectOf(game.line, step)}.`;
    if (this.earlier !== null) return [`Looking back: move ${step} of ${game.length}.`, sentence];
    if (game.unsent !== undefined) return [`${name(RIVAL)} is getting ready…`, sentence];
    if (game.isByHand && game.toMove === MINE) return ["Your move: pick a number.", sentence];
    return [`${name(game.toMove)} is ${game.job || game.isStarting ? "thinking…" : "stopped."}`, sentence];
  }

  /** A thinking bot's clock is an estimate until it has moved. */
  drawClocks() {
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
    const chip = (move, offset) => {
      const index = from + offset;
      const className = index < game.opened ? "quiet" : `seat-${game.sideOf(index)}`;
      const ariaCurrent = index === step - 1 ? "true" : null;
      return element("button", { className, ariaCurrent, tabIndex: -1, onclick: () => this.lookAt(index + 1) }, move);
    };
    chips.replaceChildren(...game.line.moves.slice(from, from + MOST_CHIPS).map(chip));
    const current = chips.querySelector("[aria-current]") ?? chips.firstChild;
    if (current) {
      current.tabIndex = 0;
      const [start, end] = [current.offsetLeft - 30, current.offsetLeft + current.offsetWidth + 30];
      chips.scrollLeft = Math.max(Math.min(chips.scrollLeft, start), end - chips.clientWidth);
      if (hadFocus) current.focus({ preventScroll: true });
    }
    enable(this.part("back"), step > 0);
    enable(this.part("forward"), step < game.length);
  }
}
