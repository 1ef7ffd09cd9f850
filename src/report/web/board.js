// The grid of numbers, and the arithmetic behind it. Text only ever enters through textContent.
"use strict";

/** @type {<Tag extends keyof HTMLElementTagNameMap>(tag: Tag, properties?: object, ...children: any[]) => HTMLElementTagNameMap[Tag]} */
function element(tag, properties = {}, ...children) {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...children);
  return made;
}

const byId = (id) => document.getElementById(id);
const grouped = (number) => number.toLocaleString("en");

/** Scrolls a box to one of its children. Unlike `scrollIntoView`, this never moves the page. */
function scrollWithin(box, child) {
  const [outer, inner] = [box.getBoundingClientRect(), child.getBoundingClientRect()];
  if (inner.top < outer.top || inner.bottom > outer.bottom) box.scrollTop += (inner.top + inner.bottom - outer.top - outer.bottom) / 2;
}

/** A sequence of legal moves, which can be looked at after any number of them. */
class Line {
  constructor(/** @type {number} */ cap, /** @type {number[]} */ moves = []) {
    this.cap = cap;
    /** @type {number[]} */
    this.moves = [];
    // How many moves it took to make each number a sum.
    this.goneAfter = new Uint32Array(cap + 1).fill(0xffffffff);
    this.goneAfter[0] = 0;
    this.steps = [{ largest: cap, least: cap, legal: cap, gcd: 0 }];
    moves.forEach((move) => this.play(move));
  }

  isLegal(number, step = this.moves.length) {
    return number <= this.cap && this.goneAfter[number] > step;
  }

  /** "13 = 2×4 + 5", for a number that is a sum. */
  witness(number) {
    const times = new Map();
    for (let rest = number; rest > 0; ) {
      const move = this.moves[this.goneAfter[rest] - 1];
      times.set(move, (times.get(move) ?? 0) + 1);
      rest -= move;
    }
    const terms = [...times].sort(([a], [b]) => a - b).map(([move, count]) => (count > 1 ? `${count}×${move}` : move));
    return times.has(number) ? `${number} was named already` : `${number} = ${terms.join(" + ")}`;
  }

  play(move) {
    let { largest, least, legal, gcd } = this.steps.at(-1);
    const step = this.moves.push(move);
    const gone = this.goneAfter;
    least = Math.min(least, move);
    gone[move] = step;
    legal -= 1;
    for (let n = move + least; n <= largest; n++) {
      if (gone[n] > step && gone[n - move] <= step) {
        gone[n] = step;
        legal -= 1;
      }
    }
    while (largest > 0 && gone[largest] <= step) largest -= 1;
    for (let rest = move; rest; ) [gcd, rest] = [rest, gcd % rest];
    this.steps.push({ largest, least, legal, gcd });
  }
}

/** One page of numbers at a time, so that a million are as quick as ten. */
class Board {
  static PAGE = 240;
  /** @type {Line} */
  line;
  step = 0;
  last = 0;
  /** @type {(() => void) | undefined} It is called whenever the cells have been drawn. */
  onTurn;

  /** `cellTag` is "button" for a board that is played on. */
  constructor(container, cellTag = "span") {
    this.cellTag = cellTag;
    this.first = 1;
    this.grid = element("div", { className: "grid" });
    this.range = element("span", { className: "quiet" });
    this.earlier = element("button", { onclick: () => this.turnTo(this.first - Board.PAGE) }, "Smaller");
    this.later = element("button", { onclick: () => this.turnTo(this.first + Board.PAGE) }, "Larger");
    const jump = element("input", { type: "number", min: 1, placeholder: "Go to…", ariaLabel: "Go to a number" });
    jump.onchange = () => {
      const wanted = Math.round(Number(jump.value));
      jump.value = "";
      if (wanted) this.reveal(wanted).classList.add("sought");
    };
    this.pager = element("div", { className: "controls pager" }, this.earlier, this.later, jump, this.range);
    container.replaceChildren(this.grid, this.pager);
  }

  /** Shows the position after `step` moves, and what the last removed unless it is an opening's. */
  show(line, step, isOpening) {
    Object.assign(this, { line, step, lastStep: isOpening ? -1 : step });
    // Far enough to show some of what has just gone, and in whole tens.
    const { largest } = line.steps[step];
    const reach = isOpening ? largest : Math.max(Math.min(line.steps[step - 1].largest, largest + 40), line.moves[step - 1]);
    this.end = Math.min(line.cap, Math.ceil(Math.max(reach, 20) / 10) * 10);
    this.turnTo(this.first);
  }

  rewind() {
    this.first = 1;
    this.grid.scrollTop = 0;
  }

  cellOf(number) {
    return this.grid.children[number - this.first];
  }

  /** Turns and scrolls to the nearest number that is on the board, and gives its cell. */
  reveal(number) {
    const within = Math.min(Math.max(number, 1), this.end);
    if (!this.cellOf(within)) this.turnTo(within);
    scrollWithin(this.grid, this.cellOf(within));
    return this.cellOf(within);
  }

  turnTo(number) {
    const { line, step } = this;
    const within = Math.min(Math.max(number, 1), this.end);
    const first = within - ((within - 1) % Board.PAGE);
    const scrolled = first === this.first ? this.grid.scrollTop : 0;
    this.first = first;
    this.last = Math.min(this.first + Board.PAGE - 1, this.end);
    const cells = [];
    for (let n = this.first; n <= this.last; n++) {
      const goneAfter = line.goneAfter[n];
      const wasNamed = line.moves[goneAfter - 1] === n;
      const justGone = wasNamed ? "last" : "removed";
      const className = goneAfter > step ? "legal" : goneAfter === this.lastStep ? justGone : wasNamed ? "played" : "sum";
      cells.push(element(this.cellTag, { className, number: n }, n));
    }
    this.grid.style.setProperty("--cell", `${Math.max(2.5, 0.65 * String(this.last).length + 0.6)}rem`);
    this.grid.replaceChildren(...cells);
    this.grid.scrollTop = scrolled;
    this.pager.hidden = this.end <= Board.PAGE;
    // A button that is really disabled would lose the focus.
    this.earlier.ariaDisabled = this.first === 1;
    this.later.ariaDisabled = this.last === this.end;
    this.range.textContent = `${grouped(this.first)}–${grouped(this.last)} of ${grouped(this.end)}`;
    this.onTurn?.();
  }
}

/** "removed 3 more numbers and left 5 legal", for the move that made `step`. */
function effectOf(line, step) {
  const { legal, gcd } = line.steps[step];
  const others = line.steps[step - 1].legal - legal - 1;
  const removed = others ? `removed ${grouped(others)} more number${others === 1 ? "" : "s"}` : "removed only itself";
  return `${removed} and left ${grouped(legal)} legal${gcd === 1 ? "" : " up to the cap"}`;
}

/** `left` holds each seat's seconds, or null for a player without a clock. */
function showClocks(container, names, left, toMove) {
  const clock = (name, seat) =>
    element(
      "div",
      { className: seat === toMove ? "to-move" : "" },
      element("b", {}, name),
      element("span", {}, left[seat] === null ? "no clock" : `${left[seat].toFixed(3)} s`),
    );
  container.replaceChildren(...names.map(clock));
}

function showLogs(container, names, logs) {
  const log = (text, seat) => (text ? [element("p", { className: "quiet" }, `From ${names[seat]}:`), element("pre", { tabIndex: 0 }, text)] : []);
  container.replaceChildren(...logs.flatMap(log));
}
