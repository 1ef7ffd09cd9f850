// The crosstable and the replay. The address says what is shown, so any game can be linked to:
// #ROW-COLUMN for a pair, and #ROW-COLUMN-ID for one of its games.
"use strict";

const data = JSON.parse(byId("data").textContent);
const board = new Board(byId("board"));
let game, line;

function showCrosstable() {
  const cell = (row, column) => {
    const [won, lost] = [data.wins[row][column], data.wins[column][row]];
    if (won + lost === 0) return element("td");
    const className = won > lost ? "won" : won < lost ? "lost" : "";
    const title = `${data.names[row]} against ${data.names[column]}`;
    return element("td", {}, element("a", { href: `#${row + 1}-${column + 1}`, className, title }, `${won}:${lost}`));
  };
  const row = (name, at) =>
    element("tr", {}, element("th", { className: "name", scope: "row" }, `${at + 1}. ${name}`), ...data.names.map((_, column) => cell(at, column)));
  const numbers = data.names.map((title, at) => element("th", { title }, at + 1));
  byId("crosstable").append(element("thead", {}, element("tr", {}, element("td"), ...numbers)), element("tbody", {}, ...data.names.map(row)));
}

function followAddress() {
  const [row, column, id] = location.hash.slice(1).split("-").map(Number);
  const names = [data.names[row - 1], data.names[column - 1]];
  byId("pair").hidden = names.includes(undefined) || row === column;
  if (byId("pair").hidden) return;
  const games = data.games.filter(({ bots }) => bots.includes(row - 1) && bots.includes(column - 1));
  game = games.find((one) => one.id === id) ?? games[0];
  const link = (one) => {
    const result = one.bots[one.winner] === row - 1 ? "won" : "lost";
    const isForfeit = !one.reason.endsWith("_one");
    const properties = { href: `#${row}-${column}-${one.id}`, className: isForfeit ? "bad" : "", ariaCurrent: one === game ? "true" : null };
    return element("a", properties, `#${one.id} ${result}${isForfeit ? `, ${one.reason}` : ""}`);
  };
  byId("pair-title").textContent = names.join(" against ");
  const hadFocus = byId("games").contains(document.activeElement);
  byId("games").replaceChildren(...(game ? games.map(link) : ["Their games were left out of this page."]));
  if (hadFocus) byId("games").querySelector("[aria-current]")?.focus();
  byId("replay").hidden = !game;
  if (game) showGame();
  byId("pair").scrollIntoView();
}

const seatNames = () => game.bots.map((bot) => data.names[bot]);
const mistakeAt = (index) => game.mistakes.find((mistake) => mistake.index === index);

function showGame() {
  line = new Line(game.cap, [...game.opening, ...game.moves]);
  const chip = (move, index) => {
    const className = `seat-${index % 2}${mistakeAt(index) ? " bad" : ""}`;
    const label = mistakeAt(index) ? `${move}?` : game.unjudged.includes(index) ? `(${move})` : move;
    return element("button", { className, onclick: () => showStep(index + 1) }, label);
  };
  byId("moves").replaceChildren(...game.moves.map(chip));
  byId("step").max = game.moves.length;
  const review = data.reviewed ? " A move marked ? threw away a won position, and one in brackets was not judged." : "";
  byId("verdict").textContent = `${seatNames()[game.winner] ?? "Nobody"} won: ${game.detail}.${review}`;
  showLogs(byId("logs"), seatNames(), game.logs);
  board.rewind();
  showStep(0);
}

function showStep(wanted) {
  const made = Math.min(Math.max(wanted, 0), game.moves.length);
  const step = game.opening.length + made;
  const left = [game.clock, game.clock];
  game.microseconds.slice(0, made).forEach((time, index) => (left[index % 2] -= time / 1e6));
  byId("step").value = made;
  showClocks(byId("clocks"), seatNames(), left, made % 2);
  board.show(line, step, made === 0);
  [...byId("moves").children].forEach((chip, index) => (chip.ariaCurrent = index === made - 1 ? "true" : null));
  if (made === 0) {
    byId("story").textContent = step ? `The game starts from ${game.opening.join(", ")}.` : "The game starts with every number legal.";
    return;
  }
  const mistake = mistakeAt(made - 1);
  byId("story").replaceChildren(
    `Move ${made}: ${seatNames()[(made - 1) % 2]} named ${game.moves[made - 1]}, which ${effectOf(line, step)}. `,
    element("b", { className: "bad" }, mistake ? explain(mistake) : ""),
    game.unjudged.includes(made - 1) ? "That move was not judged." : "",
  );
}

function explain({ better, without_cap }) {
  return `That threw away a won position: ${better ?? "by a theorem, another move"} would have won${without_cap ? " in the game without a cap" : ""}.`;
}

const stepBy = (moves) => showStep(Number(byId("step").value) + moves);
byId("to-start").onclick = () => stepBy(-Infinity);
byId("back").onclick = () => stepBy(-1);
byId("forward").onclick = () => stepBy(1);
byId("to-end").onclick = () => stepBy(Infinity);
byId("step").oninput = () => stepBy(0);
addEventListener("keydown", (event) => {
  const moves = { ArrowLeft: -1, ArrowRight: 1 }[event.key];
  if (moves && game && !event.altKey && event.target.tagName !== "INPUT") stepBy(moves);
});
addEventListener("hashchange", followAddress);
showCrosstable();
followAddress();
