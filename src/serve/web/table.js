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
function startGame(request, onRefusal, history = 0) {
  const previous = game;
  const mine = request.first ? 0 : 1;
  const next = { request, mine, isByHand: request.source === undefined, left: [CLOCK, CLOCK], waiting: [], isLive: true };
  const handlers = {
    start({ game: id, names, opening }) {
      if (game !== previous) game.cancel();
      previous?.cancel();
      game = Object.assign(next, { id, names, line: new Line(CAP, opening), opened: opening.length, floor: opening.length - history });
      byId("table").hidden = false;
      byId("logs").replaceChildren();
      document.querySelectorAll(".by-hand").forEach((control) => (control.hidden = !game.isByHand));
      advise("");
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
    showLogs(byId("logs"), game.names, event.logs);
  }
}

/** With a step, looks back at the position after that many moves. */
function draw(step = game.line.moves.length) {
  const { line, names, opened } = game;
  const seatOf = (index) => Math.abs(index - opened) % 2;
  const toMove = seatOf(line.moves.length);
  const left = game.left.map((seconds, seat) => (game.isByHand && seat === game.mine ? null : seconds));
  showClocks(byId("clocks"), names, left, game.isLive ? toMove : null);
  const last = step > game.floor ? `${names[seatOf(step - 1)]} named ${line.moves[step - 1]}, which ${effectOf(line, step)}.` : "";
  const now = game.ending ?? (game.isMyTurn ? "Your move. Click a number, or type one." : `${names[toMove]} is thinking…`);
  byId("story").replaceChildren(element("b", { className: game.tone ?? "" }, now), last);
  const focused = document.activeElement.number;
  board.show(line, step);
  cellOf(focused)?.focus();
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
}

const cellOf = (number) => board.grid.children[number - board.first];

function myLastMove() {
  const last = game.line.moves.length - 1;
  return Math.abs(last - game.opened) % 2 === game.mine ? last : last - 1;
}

function nameNumber(typed) {
  if (!game.isMyTurn) return;
  game.isMyTurn = false;
  stopHint();
  post("move", { game: game.id, move: String(typed) }).catch((error) => advise(error.message, "bad"));
}

/** Marks what naming this number would remove from the page. */
function preview(number) {
  const { line, step } = board;
  const isLegal = Number.isInteger(number) && number > 0 && line.isLegal(number, step);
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
    if (move) board.turnTo(move);
  };
  byId("hint").textContent = "Cancel hint";
  advise("The solver is thinking, for up to 3 seconds…");
  game.cancelHint = startJob("hint", { moves: game.line.moves.join() }, { end: finish, error: finish });
}

// The grid is one stop for Tab, and the arrow keys move within it.
board.onTurn = () => {
  [...board.grid.children].forEach((cell, index) => (cell.tabIndex = index ? -1 : 0));
  cellOf(game.hinted ?? 0)?.classList.add("hinted");
};
board.grid.onkeydown = (event) => {
  const columns = getComputedStyle(board.grid).gridTemplateColumns.split(" ").length;
  const distance = { ArrowLeft: -1, ArrowRight: 1, ArrowUp: -columns, ArrowDown: columns }[event.key];
  if (!distance) return;
  event.preventDefault();
  const wanted = Math.min(Math.max(event.target.number + distance, 1), board.end);
  if (!cellOf(wanted)) board.turnTo(wanted);
  cellOf(wanted).focus();
};
board.grid.onclick = ({ target }) => target.number && (board.step === game.line.moves.length ? nameNumber(target.number) : draw());
board.grid.onpointerover = ({ target }) => preview(target.number);
board.grid.onpointerleave = () => preview(0);
board.grid.addEventListener("focusin", ({ target }) => preview(target.number));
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
  startGame({ ...game.request, first: true, opening: kept.join() }, (text) => advise(text, "bad"), kept.length - game.floor);
};
byId("stop").onclick = () => {
  stopHint();
  game.cancel();
  Object.assign(game, { isLive: false, isMyTurn: false, ending: "Stopped." });
  draw();
};
