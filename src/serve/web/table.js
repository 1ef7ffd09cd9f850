// One game on the screen, played by hand or watched.
"use strict";

const CAP = Number(document.body.dataset.cap);
const CLOCK = Number(document.body.dataset.clock);
const MOST_CHIPS = 200;
const board = new Board(byId("board"), "button");
let game = null;

function advise(text, className = "quiet") {
  Object.assign(byId("advice"), { textContent: text, className });
}

/** `history` is how many moves of the opening were really played, before an undo. */
function startGame(request, onRefusal, history = 0, isUndo = false) {
  const previous = game;
  const mine = request.first ? 0 : 1;
  const next = { request, mine, isByHand: request.source === undefined, left: [CLOCK, CLOCK], waiting: [], isLive: true, since: performance.now() };
  const handlers = {
    start({ game: id, names, opening }) {
      if (game !== previous) game.cancel();
      previous?.cancel();
      game = Object.assign(next, { id, names, line: new Line(CAP, opening), opened: opening.length, floor: opening.length - history });
      byId("table").hidden = false;
      byId("logs").replaceChildren();
      document.querySelectorAll(".by-hand").forEach((control) => (control.hidden = !game.isByHand));
      advise("");
      if (!isUndo) board.rewind();
      draw();
      if (!game.isByHand) byId("table").scrollIntoView({ block: "nearest" });
    },
    move: (event) => enqueue(next, event),
    turn: (event) => enqueue(next, event),
    end: (event) => enqueue(next, event),
    error: (event) => (next.line ? enqueue(next, { ...event, event: "error" }) : onRefusal(event.text)),
  };
  const cancelJob = startJob("game", request, handlers);
  next.cancel = () => {
    cancelJob();
    next.cancelHint?.();
    clearTimeout(next.timer);
  };
}

/** A watched game is shown at a pace that can be followed, and faster the longer it is. */
function enqueue(owner, event) {
  owner.waiting.push(event);
  const play = () => {
    owner.waiting.splice(0, Math.ceil(owner.waiting.length / (owner.isByHand ? 1 : 12))).forEach(apply);
    owner.timer = owner.waiting.length ? setTimeout(play, 350) : null;
    draw();
  };
  owner.timer ??= setTimeout(play, owner.isByHand ? 0 : 350);
}

function apply(event) {
  game.since = performance.now();
  if (event.logs) showLogs(byId("logs"), game.names, event.logs);
  game.isMyTurn = event.event === "turn";
  game.isLive = event.event === "turn" || event.event === "move";
  if (event.event === "move") {
    game.line.play(event.move);
    game.left = event.left;
    game.hinted = null;
    advise("");
  } else if (event.slip) {
    advise(event.slip, "bad");
  } else if (event.event === "error") {
    game.ending = event.text;
  } else if (event.event === "end") {
    const hasWon = event.winner === game.names[game.mine];
    const detail = event.detail.replace(/^You was/, "You were");
    game.ending = `${game.isByHand && hasWon ? "You win" : `${event.winner ?? "Nobody"} wins`}: ${detail}.`;
    game.tone = hasWon ? "good" : "bad";
    if (event.reason === "timeout") game.left[seatOf(game.line.moves.length)] = 0;
  }
}

const seatOf = (index) => Math.abs(index - game.opened) % 2;

/** The visitor's side comes first. A thinking bot's clock is an estimate until it has moved. */
function drawClocks() {
  const toMove = game.isLive ? seatOf(game.line.moves.length) : null;
  const thought = game.timer ? 0 : Math.max((performance.now() - game.since) / 1000 - 0.5, 0);
  const seats = [game.mine, 1 - game.mine];
  const left = (seat) => (game.isByHand && seat === game.mine ? null : Math.max(game.left[seat] - (seat === toMove ? thought : 0), 0));
  showClocks(byId("clocks"), seats.map((seat) => game.names[seat]), seats.map(left), seats.indexOf(toMove));
}
setInterval(() => game?.isLive && !game.isMyTurn && drawClocks(), 100);

/** With a step, looks back at the position after that many moves. */
function draw(step = game.line.moves.length) {
  const { line, names } = game;
  const focused = document.activeElement;
  const [wasInGrid, wasInTable] = [board.grid.contains(focused), byId("table").contains(focused)];
  drawClocks();
  const last = step > game.floor ? `${names[seatOf(step - 1)]} named ${line.moves[step - 1]}, which ${effectOf(line, step)}.` : "";
  const now = game.ending ?? (game.isMyTurn ? "Your move. Click a number, or type one." : `${names[seatOf(line.moves.length)]} is thinking…`);
  const title = step < line.moves.length ? "An earlier position. Click the grid to return." : now;
  byId("story").replaceChildren(element("b", { className: game.tone ?? "" }, title), last);
  board.show(line, step, step <= game.floor);
  const from = Math.max(0, line.moves.length - MOST_CHIPS);
  const chip = (move, offset) => {
    const index = from + offset;
    const className = index < game.floor ? "quiet" : `seat-${seatOf(index) ^ game.mine}`;
    return element("button", { className, ariaCurrent: index === step - 1 ? "true" : null, onclick: () => draw(index + 1) }, move);
  };
  byId("moves").replaceChildren(...line.moves.slice(from).map(chip));
  byId("name").disabled = byId("hint").disabled = !game.isMyTurn;
  byId("undo").disabled = myLastMove() < game.floor;
  byId("stop").disabled = !game.isLive;
  // Whatever had the focus may have been replaced or disabled.
  if (wasInTable && (!focused.isConnected || focused.disabled)) {
    const chip = !wasInGrid && !focused.isConnected && byId("moves").querySelector("[aria-current]");
    (chip || board.cellOf(Math.min(focused.number ?? board.first, board.last)) || board.grid.firstChild).focus({ preventScroll: true });
  }
}

function myLastMove() {
  const last = game.line.moves.length - 1;
  return seatOf(last) === game.mine ? last : last - 1;
}

function nameNumber(typed) {
  if (board.step < game.line.moves.length) return draw();
  if (!game.isMyTurn) return;
  game.isMyTurn = false;
  stopHint();
  post("move", { game: game.id, move: String(typed) }).catch((error) => advise(error.message, "bad"));
}

/** Marks what naming this number would remove from the page, or says why it is not legal. */
function preview(number) {
  const { line, step } = board;
  const isLegal = Number.isInteger(number) && number > 0 && line.isLegal(number, step);
  const isSum = !isLegal && Number.isInteger(number) && number > 0 && number <= CAP;
  byId("witness").textContent = isSum ? `Not legal: ${line.witness(number)}` : "";
  const doomed = new Uint8Array(board.last + 1);
  for (let n = number; isLegal && n <= board.last; n++) doomed[n] = !line.isLegal(n - number, step) || doomed[n - number];
  for (const cell of board.grid.children) cell.classList.toggle("doomed", doomed[cell.number] === 1 && line.isLegal(cell.number, step));
}

function stopHint() {
  game.cancelHint?.();
  game.cancelHint = null;
  byId("hint").textContent = "Hint";
}

function toggleHint() {
  if (game.cancelHint) {
    advise("");
    return stopHint();
  }
  const finish = ({ text, move }) => {
    stopHint();
    advise(text, move ? "good" : "quiet");
    game.hinted = move;
    if (move) board.reveal(move).classList.add("hinted");
  };
  byId("hint").textContent = "Cancel hint";
  advise("The solver is thinking, for up to 3 seconds…");
  game.cancelHint = startJob("hint", { moves: game.line.moves.join() }, { end: finish, error: finish });
}

// The grid is one stop for Tab, and the arrow keys move within it.
function makeTabStop(stop) {
  for (const cell of board.grid.children) cell.tabIndex = cell === stop ? 0 : -1;
}
board.onTurn = () => {
  makeTabStop([...board.grid.querySelectorAll(".legal")].find((cell) => cell.number > 3) ?? board.grid.firstChild);
  board.cellOf(game.hinted ?? 0)?.classList.add("hinted");
};
board.grid.onkeydown = (event) => {
  const columns = getComputedStyle(board.grid).gridTemplateColumns.split(" ").length;
  const distance = { ArrowLeft: -1, ArrowRight: 1, ArrowUp: -columns, ArrowDown: columns }[event.key];
  if (!distance) return;
  event.preventDefault();
  board.reveal(event.target.number + distance).focus();
};
// The second click of a double one would land on a grid that has changed.
board.grid.onclick = ({ target, detail }) => target.number && detail < 2 && nameNumber(target.number);
board.grid.onpointerover = ({ target }) => preview(target.number);
board.grid.onpointerleave = () => preview(0);
board.grid.addEventListener("focusin", ({ target }) => {
  if (target.number) makeTabStop(target);
  preview(target.number);
});
byId("move").oninput = ({ target }) => preview(Number(target.value));
byId("turn").onsubmit = (event) => {
  event.preventDefault();
  nameNumber(byId("move").value);
  byId("move").value = "";
};
byId("hint").onclick = toggleHint;
byId("undo").onclick = () => {
  const kept = game.line.moves.slice(0, myLastMove());
  stopHint();
  game.cancel();
  startGame({ ...game.request, first: true, opening: kept.join() }, (text) => advise(text, "bad"), kept.length - game.floor, true);
};

function abandon() {
  stopHint();
  game.cancel();
  Object.assign(game, { isLive: false, isMyTurn: false, ending: "Stopped." });
  draw();
}

// A watched game catches up first, and may turn out to be over. If not, its prints are wanted.
byId("stop").onclick = () => {
  if (game.isByHand) return abandon();
  game.waiting.splice(0).forEach(apply);
  draw();
  if (game.isLive) post("stop", { game: game.id }).catch((error) => advise(error.message));
};
