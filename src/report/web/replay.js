// One game, step by step. Step 0 is its start, step N follows move N, and a forfeit is a last step.

/** Only some moves are listed at a time, since a game can have a million. */
const MOVES_LISTED = 300;

class Replay {
  constructor() {
    this.board = new Board(byId("board"));
    Object.assign(this.board.grid, { tabIndex: 0, role: "group", ariaLabel: "The numbers" });
    const stepBy = (steps) => this.goTo(this.step + steps);
    byId("to-start").onclick = () => stepBy(-Infinity);
    byId("back").onclick = () => stepBy(-1);
    byId("forward").onclick = () => stepBy(1);
    byId("to-end").onclick = () => stepBy(Infinity);
    byId("step").oninput = ({ target }) => this.goTo(Number(target.value));
    byId("moves").onclick = ({ target }) => target.step !== undefined && this.goTo(target.step);
    addEventListener("keydown", (event) => {
      const inList = byId("moves").contains(event.target) ? { ArrowUp: -1, ArrowDown: 1, Home: -Infinity, End: Infinity } : {};
      const steps = { ArrowLeft: -1, ArrowRight: 1, ...inList }[event.key];
      const isOthers = event.altKey || event.metaKey || event.defaultPrevented || event.target.matches("input, select, pre");
      if (!steps || isOthers || !byId("course").offsetParent) return;
      event.preventDefault();
      stepBy(steps);
    });
  }

  /** `seats` are the players' names. `onStep` is told of each step that the reader goes to. */
  show(seats, game, step, onStep) {
    Object.assign(this, { seats, game, onStep, listedFrom: null });
    // Moves that nobody judged have no reason, and no verdict.
    byId("game-name").textContent = game.reason ? `Game ${game.id}` : "The moves so far";
    byId("verdict").hidden = !game.reason;
    byId("turning").hidden = !game.reason && !game.unshown;
    byId("verdict").replaceChildren(element("b", {}, `${seats[game.winner] ?? "Nobody"} won:`), ` ${game.loss}.`);
    showLogs(byId("logs"), seats, game.logs ?? []);
    byId("course").hidden = Boolean(game.unshown);
    if (game.unshown) return byId("turning").replaceChildren(game.unshown);
    const jump = element("button", { onclick: () => this.goTo(game.turning.step) }, "Show");
    byId("turning").replaceChildren(...(game.turning.kind === "unknown" ? ["Its moves were not judged."] : [element("span", {}, `${turningPoint(game)}.`), jump]));
    this.line = new Line(game.cap, game.opening.concat(game.moves));
    this.mistakes = new Map((game.mistakes ?? []).map((mistake) => [mistake.step, mistake]));
    byId("step").max = this.last = game.moves.length + isForfeit(game.reason);
    byId("story").style.minHeight = "";
    this.draw(step);
  }

  goTo(step) {
    this.draw(step);
    this.onStep(this.step);
  }

  draw(wanted) {
    const { game, board } = this;
    const step = (this.step = Math.min(Math.max(wanted, 0), this.last));
    const made = Math.min(step, game.moves.length);
    Object.assign(byId("step"), { value: step, ariaValueText: `${step} of ${this.last}` });
    byId("to-start").ariaDisabled = byId("back").ariaDisabled = step === 0;
    byId("to-end").ariaDisabled = byId("forward").ariaDisabled = step === this.last;
    this.drawClocks();
    this.drawStory();
    this.drawList();
    board.show(this.line, game.opening.length + made, step === 0 || step > made);
    if (made === 0) board.rewind();
    board.reveal(game.moves[made - 1] ?? 1);
  }

  drawClocks() {
    const { game, step } = this;
    if (!game.clocks) return showClocks(byId("clocks"), this.seats, [null, null], step % 2);
    const left = [...game.clocks];
    for (let index = 0; index < step; index++) left[index % 2] -= (game.microseconds[index] ?? 0) / 1e6;
    if (step === this.last && game.reason === "timeout") left[game.moves.length % 2] = 0;
    showClocks(byId("clocks"), this.seats, left.map((seconds) => Math.max(seconds, 0)), step < this.last ? step % 2 : null);
  }

  isUnjudged(step) {
    return this.game.unjudged.some(([first, last]) => first <= step && step <= last);
  }

  drawStory() {
    const { game, step, seats } = this;
    const story = byId("story");
    const mistake = this.mistakes.get(step);
    if (step === 0) {
      const opening = game.opening.length > 30 ? counted(game.opening.length, "given move") : game.opening.join(", ");
      story.replaceChildren(`The game starts ${opening ? `from ${opening}` : "with every number legal"}. ${seats[0]} moves first.`);
    } else if (step > game.moves.length) {
      story.replaceChildren(element("b", { className: "bad" }, "Forfeit: "), `${game.loss}.`);
    } else {
      const named = game.moves[step - 1];
      const effect = named === 1 ? "loses" : effectOf(this.line, game.opening.length + step);
      const judgement = !game.reason ? "" : mistake ? `That threw away a won position: ${betterMove(mistake)}.` : this.isUnjudged(step) ? "That move was not judged." : "That move was not a mistake.";
      story.replaceChildren(`Move ${grouped(step)}: ${seats[(step - 1) % 2]} named ${named}, which ${effect}. `, element("span", { className: mistake ? "bad" : "quiet" }, judgement));
    }
    // A page that got shorter could scroll, and take the buttons from under the pointer.
    story.style.minHeight = `${story.getBoundingClientRect().height}px`;
  }

  chip(step) {
    const named = this.game.moves[step - 1];
    if (step === 0) return element("button", { step }, "Start");
    if (named === undefined) return element("button", { step, className: "bad" }, "Forfeit");
    const [label, mark, said] = this.mistakes.has(step) ? [`${named}?`, "bad", ", a mistake"] : this.isUnjudged(step) ? [`(${named})`, "unjudged", ", not judged"] : [named, "", ""];
    return element("button", { step, className: `seat-${(step - 1) % 2} ${mark}`, ariaLabel: `${label}, move ${step}${said}` }, label);
  }

  drawList() {
    const list = byId("moves");
    const hadFocus = list.contains(document.activeElement);
    const from = Math.max(Math.floor((3 * this.step) / MOVES_LISTED - 1) * (MOVES_LISTED / 3), 0);
    if (from !== this.listedFrom) {
      this.listedFrom = from;
      const length = Math.min(MOVES_LISTED, this.last + 1 - from);
      list.replaceChildren(...Array.from({ length }, (_, offset) => this.chip(from + offset)));
    }
    const current = list.children[this.step - from];
    for (const chip of list.children) chip.ariaCurrent = chip === current ? "step" : null;
    setTabStop(list, current);
    if (hadFocus) current.focus({ preventScroll: true });
    if (list.offsetParent) scrollWithin(list, current);
  }
}
