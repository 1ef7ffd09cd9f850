// @ts-check
// The game that is played by hand. Its moves are the page's, and the back end is asked to take it
// up from there whenever it is not running: after a reload, an undo, or a long wait.

import { ask, byId, complain, element, enable, field, formById, grouped, inputById, listOf, say } from "./dom.js";
import { Game, MINE, RIVAL } from "./game.js";
import { Hint } from "./hint.js";
import { GameSlot, backend } from "./jobs.js";
import { linkTo } from "./link.js";
import { endingView } from "./logs.js";
import { fillPairing, isRival, onPairing } from "./pairing.js";
import { CAP, SETTINGS } from "./settings.js";
import { restore, store } from "./storage.js";
import { Table } from "./table.js";

const form = formById("new-game");
const moveBox = inputById("move");
export const played = new Table(byId("played"), (number) => nameNumber(String(number)));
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

function showPlayed(/** @type {Game} */ game) {
  played.show(game);
  played.part("logs").replaceChildren(...(game.ending ? endingView(game, game.ending) : []));
}

function sendMove(/** @type {Game} */ game) {
  const move = game.unsent;
  if (move === undefined || !game.isAsked) return;
  Object.assign(game, { unsent: undefined, isAsked: false, isSent: true });
  backend.tell("move", { game: game.job?.game, move }).catch((error) => {
    game.isSent = false;
    complain(error.message);
    played.drawStory();
  });
}

/** @type {(game: Game, event: import("./jobs.js").JobEvent) => void} */
function hear(game, event) {
  if (event.event === "move" && game.toMove === MINE && moveBox.value === game.typed) moveBox.value = "";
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

function takeUp(/** @type {Game} */ game) {
  if (game.job || game.isStarting) return;
  game.isStarting = true;
  const request = { rival: game.names[RIVAL], first: game.toMove === MINE, opening: game.line.moves.join() };
  playedSlot.start("game", request, (event) => hear(game, event));
}

/** The form may be far from the board, so the keyboard comes along. */
function beginWith(/** @type {Game} */ game) {
  played.grid.reset();
  showPlayed(game);
  store("game", game);
  moveBox.value = "";
  byId("played").scrollIntoView({ block: "nearest" });
  played.part("story").focus();
}

function newGame(/** @type {import("./pairing.js").Pairing} */ pairing) {
  /** @type {Game | null} */
  let game = null;
  complain();
  playedSlot.start("game", pairing, (event) => {
    if (event.event === "start") {
      game = Game.started(event, true);
      beginWith(game);
    }
    if (game) hear(game, event);
    else if (event.event !== "lost") complain(event.text);
  });
}

function nameNumber(/** @type {string} */ typed) {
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
  const game = new Game({ ...stored, moves: stored.moves.slice(0, Number(myLastMove()) - stored.opening.length), left: undefined, ending: null });
  complain();
  takeUp(game);
  showPlayed(game);
  store("game", game);
}

/** Goes on with the stored game. A first one takes no place on the server until it has a move. */
export function startPlaying() {
  const firstRival = field(form, "rival").value;
  const resume = (/** @type {ReturnType<Game["toJSON"]>} */ stored) => {
    const rival = stored.names[RIVAL];
    const moves = [...stored.opening, ...stored.moves];
    if (moves.some((move) => move > CAP)) complain(`Your last game (${listOf(moves)}) goes past the cap here, ${grouped(CAP)}. So this is a new one.`);
    const isGone = !isRival(rival) && !stored.ending;
    showPlayed(new Game({ ...stored, isByHand: true, names: ["You", isRival(rival) || stored.ending ? rival : firstRival] }));
    if (isGone) complain(`This playground has no rival called ${rival}, so ${firstRival} takes over your game.`);
    fillPairing(form, { rival, first: stored.first, opening: stored.opening.join(", ") });
  };
  if (!restore("game", resume)) showPlayed(new Game({ names: ["You", firstRival], isByHand: true, first: true }));
  if (played.game.toMove === RIVAL) takeUp(played.game);
  played.drawStory();
}

/**
 * Sets a position up, with the visitor to move. It asks first if that would end a game.
 * @param {number[]} opening
 */
export function playFrom(opening) {
  const begin = () => {
    playedSlot.leave();
    fillPairing(form, { first: true, opening: opening.join(", ") });
    beginWith(new Game({ names: ["You", field(form, "rival").value], isByHand: true, first: true, opening }));
  };
  const { ending, length, opened, line } = played.game;
  if (ending || length === opened) return begin();
  const text = `You are in the middle of a game (${listOf(line.moves)}). A new one from ${listOf(opening) || "the empty position"} would replace it.`;
  // The dialog gives the focus back as it closes, so the new game waits for that.
  ask("discard", text, (answer) => answer === "discard" && setTimeout(begin));
}

async function copyLink() {
  try {
    const link = linkTo(SETTINGS.rules, played.game.line.moves.slice(0, played.step).filter((move) => move > 1));
    const isCopied = await navigator.clipboard?.writeText(link).then(() => true, () => false);
    byId("link").replaceChildren(isCopied ? "Copied: " : "Copy this: ", element("a", { href: link }, link));
  } catch (error) {
    complain(Object(error).message);
  }
}

onPairing(form, newGame);
// A game in which nobody has moved is against whoever is chosen.
field(form, "rival").onchange = () => {
  const { game } = played;
  if (game.length > game.opened || game.job || game.isStarting || game.toMove !== MINE) return;
  showPlayed(new Game({ ...game.toJSON(), names: ["You", field(form, "rival").value] }));
};
byId("example").onclick = () => playFrom([4, 5]);
byId("copy-link").onclick = copyLink;
moveBox.oninput = () => {
  if (played.part("advice").matches(".bad")) played.advise("");
  played.grid.preview(Number(moveBox.value));
};
byId("turn").onsubmit = (event) => {
  event.preventDefault();
  if (moveBox.value.trim()) nameNumber(moveBox.value);
  else played.advise("Type a number first, or pick one below.");
};
byId("hint").onclick = () => hint.ask();
byId("undo").onclick = undo;
byId("pause").onclick = () => {
  const { game } = played;
  if (game.job || game.isStarting) {
    const dropped = game.unsent === undefined ? "" : ` Your ${game.unsent} was not played.`;
    playedSlot.leave();
    played.advise(game.toMove === MINE ? `The rival is paused until you move.${dropped}` : "");
  } else {
    complain();
    takeUp(game);
    played.drawStory();
  }
};
