// The game that is played by hand. Its moves are the page's, and the server is asked to take it
// up from there whenever it is not running: after a reload, an undo, or a long wait.

const played = new Table(byId("played"), (number) => nameNumber(String(number)));
const playedSlot = new GameSlot();
const hint = new Hint(played);

const canMove = () => played.game.toMove === MINE && played.earlier === null && played.game.unsent === undefined && !played.game.isSent;

function myLastMove() {
  const { game } = played;
  const index = [game.length - 1, game.length - 2].find((index) => index >= game.opened && game.sideOf(index) === MINE);
  return index ?? null;
}

function drawControls() {
  const { game } = played;
  hint.dropIfPassed();
  if (played.earlier !== null) played.advise("Step forward, or pick any number, to return to the game.");
  enable(byId("name"), canMove() || played.earlier !== null);
  enable(byId("hint"), canMove() && !hint.isWaiting);
  enable(byId("undo"), myLastMove() !== null);
  const isRunning = Boolean(game.job || game.isStarting);
  enable(byId("pause"), isRunning || game.toMove === RIVAL);
  say(byId("pause"), !isRunning && game.toMove === RIVAL ? "Go on" : "Stop");
}
played.onDraw = drawControls;

function showPlayed(game) {
  played.show(game);
  played.part("logs").replaceChildren(...(game.ending ? endingView(game) : []));
}

function sendMove(game) {
  const move = game.unsent;
  if (move === undefined || !game.isAsked) return;
  Object.assign(game, { unsent: undefined, isAsked: false, isSent: true });
  post("move", { game: game.job.game, move }).catch((error) => {
    game.isSent = false;
    complain(error.message);
    played.drawStory();
  });
}

function hear(game, event) {
  if (event.event === "move" && game.toMove === MINE && byId("move").value === game.typed) byId("move").value = "";
  // If the job ended because no move came, say nothing. The next move starts another.
  const isNews = event.event === "refused" || (event.event === "error" && !game.isAsked);
  game.apply(event);
  Object.assign(game, { isAsked: event.event === "turn", isSent: false, isStarting: false });
  if (!game.job) game.unsent = undefined;
  if (game !== played.game) return;
  sendMove(game);
  if (event.event === "move") played.advise("");
  if (event.slip) played.advise(event.slip, "bad");
  if (isNews) complain(event.text);
  if (event.event === "end") showPlayed(game);
  else if (event.event === "move") played.draw();
  else played.drawStory();
  if (event.event === "move" || event.event === "end") store("game", game);
}

function takeUp(game) {
  if (game.job || game.isStarting) return;
  game.isStarting = true;
  const request = { rival: game.names[RIVAL], first: game.toMove === MINE, opening: game.line.moves.join() };
  playedSlot.start("game", request, (event) => hear(game, event));
}

function newGame(pairing) {
  let game = null;
  complain();
  playedSlot.start("game", pairing, (event) => {
    if (event.event === "start") {
      game = Game.started(event, true);
      played.grid.reset();
      showPlayed(game);
      store("game", game);
      byId("move").value = "";
      byId("played").scrollIntoView({ block: "nearest" });
    }
    if (game) hear(game, event);
    else if (event.event !== "lost") complain(event.text);
  });
}

function nameNumber(typed) {
  const { game } = played;
  if (played.earlier !== null) return played.lookAt(Infinity);
  if (game.ending) return played.advise("This game is over. Undo a move, or start a new game.");
  if (!canMove()) return;
  hint.drop();
  complain();
  game.unsent = game.typed = typed;
  takeUp(game);
  sendMove(game);
  played.drawStory();
}

function undo() {
  const stored = played.game.toJSON();
  const game = new Game({ ...stored, moves: stored.moves.slice(0, myLastMove() - stored.opening.length), left: undefined, ending: null });
  complain();
  takeUp(game);
  showPlayed(game);
  store("game", game);
}

/** Goes on with the stored game. A first one takes no place on the server until it has a move. */
function startPlaying() {
  const firstRival = byId("new-game").elements.rival.value;
  const resume = (stored) => {
    const rival = stored.names[RIVAL];
    const moves = [...stored.opening, ...stored.moves];
    if (moves.some((move) => move > CAP)) complain(`Your last game (${listOf(moves)}) goes past this server's largest move, ${grouped(CAP)}. So this is a new one.`);
    const isGone = !isRival(rival) && !stored.ending;
    showPlayed(new Game({ ...stored, isByHand: true, names: ["You", isRival(rival) || stored.ending ? rival : firstRival] }));
    if (isGone) complain(`This server has no rival called ${rival}, so ${firstRival} takes over your game.`);
    fillPairing(byId("new-game"), { rival, first: stored.first, opening: stored.opening.join(", ") });
  };
  if (!restore("game", resume)) showPlayed(new Game({ names: ["You", firstRival], isByHand: true, first: true }));
  if (played.game.toMove === RIVAL) takeUp(played.game);
  played.drawStory();
}

onPairing(byId("new-game"), newGame);
// A first game that has not begun is against whoever is chosen.
byId("new-game").elements.rival.onchange = ({ target }) => {
  const { length, job, isStarting, toMove } = played.game;
  if (!length && !job && !isStarting && toMove === MINE) showPlayed(new Game({ names: ["You", target.value], isByHand: true, first: true }));
};
byId("example")?.addEventListener("click", () => {
  fillPairing(byId("new-game"), { first: true, opening: "4, 5" });
  byId("new-game").requestSubmit();
});
byId("move").oninput = ({ target }) => {
  if (played.part("advice").matches(".bad")) played.advise("");
  played.grid.preview(Number(target.value));
};
byId("turn").onsubmit = (event) => {
  event.preventDefault();
  if (byId("move").value.trim()) nameNumber(byId("move").value);
  else played.advise("Type a number first, or pick one below.");
};
byId("hint").onclick = () => hint.ask();
byId("undo").onclick = undo;
byId("pause").onclick = () => {
  const { game } = played;
  if (game.job || game.isStarting) {
    const dropped = game.unsent === undefined ? "" : ` Your ${game.unsent} was not played.`;
    playedSlot.leave();
    played.advise(game.toMove === MINE ? `The rival is stopped, until you move.${dropped}` : "");
  } else {
    complain();
    takeUp(game);
    played.drawStory();
  }
};
