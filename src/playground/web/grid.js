// @ts-check
// The shared board, made to be played on: by pointer or by keyboard, with a preview of each move.

import { Board } from "./dom.js";
import { CAP } from "./settings.js";

/** @typedef {HTMLButtonElement & { number: number }} Cell */

const cellOf = (/** @type {Event} */ event) => /** @type {Cell} */ (event.target);

export class Grid {
  /** @type {number | null} The number that the keyboard is on, once it has been moved. */
  cursor = null;
  /** @type {number | null} */
  hinted = null;

  /**
   * @param {HTMLElement} container
   * @param {HTMLElement} caption
   * @param {(number: number) => void} onPick
   */
  constructor(container, caption, onPick) {
    this.board = new Board(container, "button");
    this.caption = caption;
    this.board.onTurn = () => this.dress();
    const { grid } = this.board;
    Object.assign(grid, { role: "group", ariaLabel: "Numbers. The arrow keys move among them." });
    // The second click of a double one would land on a board that has changed.
    grid.onclick = (event) => cellOf(event).number && event.detail < 2 && onPick(cellOf(event).number);
    // Only what the visitor does is previewed, and not the board changing under a pointer at rest.
    grid.onpointermove = (event) => event.pointerType === "touch" || this.preview(cellOf(event).number);
    grid.onpointerleave = () => this.preview();
    grid.addEventListener("keyup", (event) => event.key === "Tab" && this.preview(cellOf(event).number));
    grid.onkeydown = (event) => this.steer(event);
    grid.addEventListener("focusin", (event) => cellOf(event).number && this.moveCursor(cellOf(event)));
    grid.addEventListener("focusout", () => this.preview());
  }

  get cells() {
    return /** @type {Cell[]} */ ([...this.board.grid.children]);
  }

  /** @type {(number: number) => Cell} */
  reveal(number) {
    return /** @type {Cell} */ (this.board.reveal(number));
  }

  reset() {
    this.cursor = null;
    this.board.rewind();
  }

  /** @type {(line: Line, step: number, isOpening: boolean) => void} */
  show(line, step, isOpening) {
    const { board } = this;
    const hadFocus = board.grid.contains(document.activeElement);
    board.show(line, step, isOpening);
    if (hadFocus) this.tabStop().focus({ preventScroll: true });
  }

  /** The cursor never starts on 1, which a stray Enter would name. */
  tabStop() {
    const cells = this.cells.filter((cell) => cell.number > 1);
    const isSafe = (/** @type {Cell} */ cell) => cell.number > 3 && cell.classList.contains("legal");
    return cells.find((cell) => cell.number === this.cursor) ?? cells.find(isSafe) ?? cells[cells.length - 1];
  }

  /** The grid is one stop for Tab. */
  moveCursor(/** @type {Cell} */ stop) {
    this.cursor = stop.number;
    for (const cell of this.cells) cell.tabIndex = cell === stop ? 0 : -1;
  }

  dress() {
    const { board } = this;
    const stop = this.tabStop();
    for (const cell of this.cells) {
      cell.tabIndex = cell === stop ? 0 : -1;
      if (!board.line.isLegal(cell.number, board.step)) cell.ariaLabel = `${cell.number}, gone`;
    }
    if (this.hinted) board.cellOf(this.hinted)?.classList.add("hinted");
    // The pager keeps its room when there is only one page.
    board.pager.hidden = false;
    this.preview();
  }

  /** With null, takes the mark away. */
  markHint(/** @type {number | null} */ number) {
    this.hinted = number;
    this.board.grid.querySelector(".hinted")?.classList.remove("hinted");
    if (!number) return;
    const hadFocus = this.board.grid.contains(document.activeElement);
    const cell = this.reveal(number);
    cell.classList.add("hinted");
    if (!hadFocus) this.moveCursor(cell);
    else if (!this.board.grid.contains(document.activeElement)) cell.focus({ preventScroll: true });
  }

  steer(/** @type {KeyboardEvent} */ event) {
    const columns = getComputedStyle(this.board.grid).gridTemplateColumns.split(" ").length;
    /** @type {Record<string, number>} */
    const distances = { ArrowLeft: -1, ArrowRight: 1, ArrowUp: -columns, ArrowDown: columns, PageUp: -Board.PAGE, PageDown: Board.PAGE };
    // A key that is held down would go on to name whatever comes under it.
    if (event.key === "Enter" && event.repeat) event.preventDefault();
    if (!distances[event.key] || event.altKey) return;
    event.preventDefault();
    const wanted = cellOf(event).number + distances[event.key];
    // Running into the top must not land on 1.
    const cell = wanted < 1 ? cellOf(event) : this.reveal(wanted);
    cell.focus();
    this.preview(cell.number);
  }

  /** Marks what naming this number would remove, or says where it went. Without one, clears that. */
  preview(number = 0) {
    const { line, step, last } = this.board;
    const isNumber = Number.isInteger(number) && number > 0 && number <= CAP;
    const isLegal = isNumber && line.isLegal(number, step);
    const doomed = new Uint8Array(isLegal ? last + 1 : 0);
    for (let n = number; isLegal && n <= last; n++) doomed[n] = Number(!line.isLegal(n - number, step)) || doomed[n - number];
    for (const cell of this.cells) cell.classList.toggle("doomed", doomed[cell.number] === 1 && line.isLegal(cell.number, step));
    this.caption.textContent = isNumber ? this.describe(number, isLegal) : "";
  }

  /** @type {(number: number, isLegal: boolean) => string} */
  describe(number, isLegal) {
    const { line } = this.board;
    if (isLegal) return number === 1 ? "Whoever names 1 loses." : `Naming ${number} removes the dashed numbers.`;
    const step = line.goneAfter[number];
    return line.moves[step - 1] === number ? `${number} was move ${step}.` : `${line.witness(number)}, so it is gone.`;
  }
}
