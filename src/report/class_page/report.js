// @ts-check
// Sorts and filters the table, and shows one student's feedback, code and games.
// Text only ever enters the page as text nodes.
/* global Board, Line, element */

/**
 * @typedef {{id: number, cap: number, seat: number, opening: number[], moves: number[], length: number, output?: string}} Game
 * @typedef {{name: string, credit: number, detail?: string, game: Game | null}} Test
 * @typedef {{name: string, feedback: string, folder: string | null, files: [string, string][], tests: Test[], is_cut: boolean}} Details
 */

/**
 * @template {Element} T
 * @param {string} selector
 * @param {new () => T} type
 * @returns {T}
 */
function find(selector, type) {
  const found = document.querySelector(selector);
  if (!(found instanceof type)) throw new Error(`The page lacks ${selector}`);
  return found;
}

const table = find("#class", HTMLTableElement);
const dialog = find("#student", HTMLDialogElement);
const search = find("#find", HTMLInputElement);
/** @type {Details | undefined} */
let shown;

/** @param {HTMLTableCellElement} heading */
function sortBy(heading) {
  const direction = heading.ariaSort === "ascending" ? -1 : 1;
  for (const other of table.querySelectorAll("th[aria-sort]")) other.removeAttribute("aria-sort");
  heading.ariaSort = direction > 0 ? "ascending" : "descending";
  const collator = new Intl.Collator(undefined, { numeric: true });
  /** @type {(row: HTMLTableRowElement) => string} */
  const text = (row) => row.cells[heading.cellIndex].textContent ?? "";
  /** @type {(row: HTMLTableRowElement) => number} Those with no mark go below 0. */
  const number = (row) => (Number.isNaN(parseFloat(text(row))) ? -1 : parseFloat(text(row)));
  const isNumeric = heading.classList.contains("number");
  const rows = [...table.tBodies[0].rows];
  rows.sort((a, b) => direction * (isNumeric ? number(a) - number(b) : collator.compare(text(a), text(b))));
  table.tBodies[0].append(...rows);
}

function filterRows() {
  const wanted = search.value.trim().toLowerCase();
  for (const row of table.tBodies[0].rows) {
    const cells = [...row.cells].slice(0, -1);
    row.hidden = !cells.some((cell) => cell.textContent?.toLowerCase().includes(wanted));
  }
}

/** @type {(text: string) => HTMLElement} */
const paragraph = (text) => element("p", {}, text);

/** @type {(text: string) => HTMLElement} */
const wrapped = (text) => element("pre", { className: "wrapped" }, text);

/** @type {(student: Details, file: string, label: string) => HTMLElement[]} */
function linkTo({ folder }, file, label) {
  if (folder === null) return [];
  return [element("p", {}, element("a", { href: `./${encodeURIComponent(folder)}/${file}` }, label))];
}

/** @type {(student: Details) => HTMLElement[]} */
const feedbackView = (student) => [...linkTo(student, "feedback.html", "Open the page that the student gets"), wrapped(student.feedback)];

/** @type {(student: Details) => HTMLElement[]} */
function codeView({ files, is_cut }) {
  const listings = files.flatMap(([name, code]) => {
    const lines = code.trimEnd().split("\n").map((line, index) => `${String(index + 1).padStart(4)}  ${line}`);
    return [element("h3", {}, name), element("pre", { tabIndex: 0 }, lines.join("\n"))];
  });
  if (is_cut) return [paragraph("This page may not include all of their code. The submission itself has the rest."), ...listings];
  return files.length ? listings : [paragraph("No Python code is stored for this student.")];
}

/**
 * A board, with a button for each move.
 * @param {Game} game
 * @returns {HTMLElement[]}
 */
function replay({ id, cap, seat, opening, moves, length, output }) {
  const line = new Line(cap, [...opening, ...moves]);
  const [container, chips] = [element("div"), element("div", { className: "chips" })];
  const board = new Board(container);
  board.grid.tabIndex = 0;
  /** @param {number} made How many moves have been made since the start. */
  const show = (made) => {
    board.show(line, opening.length + made, made === 0);
    [...chips.children].forEach((chip, index) => (chip.ariaCurrent = index === made ? "step" : null));
  };
  ["Start", ...moves].forEach((label, made) => {
    const className = made > 0 && (made - 1) % 2 === seat ? "seat-0" : "";
    chips.append(element("button", { className, onclick: () => show(made) }, label));
  });
  show(0);
  const cut = length > moves.length ? ` Only the first ${moves.length} of its ${length} moves are shown.` : "";
  const about = paragraph(`This is game ${id} in games.jsonl. The student's moves are shaded.${cut}`);
  return [about, chips, container, ...(output ? [paragraph("The bot printed:"), wrapped(output)] : [])];
}

/** @type {(test: Test) => HTMLElement} */
function testView({ name, credit, detail, game }) {
  const result = credit === 1 ? "Full marks" : credit === 0 ? "No marks" : "Half marks";
  const label = element("b", { className: credit === 1 ? "good" : "bad" }, result);
  const view = element("details", {}, element("summary", {}, label, `: ${name}`));
  const fill = () => view.append(...(detail ? [wrapped(detail)] : []), ...(game ? replay(game) : []));
  view.addEventListener("toggle", fill, { once: true });
  return view;
}

/** @type {(student: Details) => HTMLElement[]} */
function gamesView(student) {
  const record = linkTo(student, "games.jsonl", "The full record, games.jsonl");
  const lostFirst = [...student.tests].sort((a, b) => a.credit - b.credit);
  if (lostFirst.length) return [...record, ...lostFirst.map(testView)];
  return [paragraph(student.is_cut ? "Their games did not fit into this page." : "They have no marked tests."), ...record];
}

/** @type {Record<string, (student: Details) => HTMLElement[]>} */
const VIEWS = { feedback: feedbackView, code: codeView, games: gamesView };

/** @param {DOMStringMap} wanted The data attributes of the link or the button that was clicked. */
function openStudent({ student, view = "feedback" }) {
  if (student !== undefined) shown = JSON.parse(find(`#details-${student}`, HTMLScriptElement).text);
  if (!shown) return;
  find("#student-name", HTMLElement).textContent = shown.name;
  for (const button of find("#views", HTMLElement).children) {
    button.ariaPressed = String(button.getAttribute("data-view") === view);
  }
  find("#view", HTMLElement).replaceChildren(...VIEWS[view](shown));
  if (!dialog.open) dialog.showModal();
  dialog.scrollTop = 0;
}

search.addEventListener("input", filterRows);
document.addEventListener("click", (event) => {
  if (!(event.target instanceof Element)) return;
  const heading = event.target.closest("#class thead th:has(button)");
  if (heading instanceof HTMLTableCellElement) sortBy(heading);
  const opener = event.target.closest("[data-student], [data-view]");
  if (opener instanceof HTMLElement) {
    event.preventDefault();
    openStudent(opener.dataset);
  }
});
