// A game of the visitor's bot: against a rival, or one of the check's again.

const PAUSE_BETWEEN_MOVES = 350;
const watched = new Table(byId("watched"), (number) => watched.grid.preview(number));
const watchedSlot = new GameSlot();

/**
 * The game on the table. `plan` is how to play it again: a route, its request less the bot, and
 * for a check what that `found`. `end` is the last event, and `waiting` those not yet shown.
 */
let viewing = null;

/** What Ctrl+Enter does. */
const runAgain = () => (viewing && lastRun === "game" ? watch(viewing.plan) : runCheck());
let lastRun = "check";
const noteRun = (kind) => store("last run", (lastRun = kind));

/** What playing a check's game again has shown. */
function verdictOnRepeat({ plan: { found }, version, end: { check }, game }) {
  const isSameBot = JSON.stringify(found.version) === JSON.stringify(version);
  const wasFine = found.status === "pass";
  if (check.status === "fail") return [wasFine ? "It now fails this check." : isSameBot ? "It fails again." : "Not fixed: it still fails this check.", "bad"];
  if (check.status === "warn") return [`${isSameBot || wasFine ? "A warning" : "Not fixed yet"}: ${check.detail}.`, "warn"];
  if (wasFine) return ["It passes this check, which asks only that it plays to the end.", "good"];
  if (isSameBot) return ["It passed this time, with the same code. So the problem depends on timing, or on chance that no seed fixes.", "warn"];
  const wasReached = (found.position ?? []).every((move, index) => game.line.moves[index] === move);
  if (!wasReached) return [`It passes, but the game went another way, and never reached ${listOf(found.position)}. So the fault may remain.`, "warn"];
  const passes = found.version.file === version.file ? "Fixed: it now passes" : `${cut(version.file, 40)} passes`;
  return [`${passes} this check. Run the check again for the rest.`, "good"];
}

function verdict() {
  const { version, end, game } = viewing;
  const change = changeSince(version);
  if (change) return [`${change} since this game. Repeat plays it with the code as it is now.`];
  if (!game.ending) return ["Playing…"];
  return end?.check ? verdictOnRepeat(viewing) : ["Repeat plays it again with the same seed, after any edit."];
}

function drawWatched() {
  if (!viewing) return;
  const { game, waiting } = viewing;
  say(byId("verdict"), ...verdict());
  say(byId("stop"), waiting.at(-1)?.event === "end" ? "Skip" : "Stop");
  enable(byId("stop"), !game.ending);
}
watched.onDraw = drawWatched;
draft.watchers.push(drawWatched);

function showWatched(view) {
  const { plan, game, version, end } = (viewing = view);
  byId("watched").hidden = false;
  byId("watched-title").textContent = byId("watched-title").title = plan.found ? `Check: ${plan.request.check}` : `Against ${plan.request.rival}`;
  watched.show(game);
  // A forfeit is about the move that it failed to answer.
  if (game.ending?.reason in FORFEITS && game.length) watched.grid.board.reveal(game.line.moves.at(-1));
  watched.part("logs").replaceChildren(...(game.ending ? [...endingView(game, version), ...commandsView(end?.check ?? end ?? {})] : []));
}

function storeWatched() {
  const { plan, version, end, game } = viewing;
  store("watched", { plan, version, game, end: { check: end?.check, reproduce: end?.reproduce } });
}

function showEvents(view, count) {
  for (const event of view.waiting.splice(0, count)) {
    if (event.event === "start") view.game = Game.started(event, false);
    if (event.event === "end") view.end = event;
    view.game.apply(event);
  }
  if (view !== viewing) return;
  if (!view.game.ending) return view.game === watched.game ? watched.draw() : watched.show(view.game);
  showWatched(view);
  markFault(view.game.ending.tracebacks?.[MINE], view.version);
  storeWatched();
  // The card has grown, perhaps off the screen.
  const { top } = byId("watched").getBoundingClientRect();
  if (top > 0 && top < innerHeight && !changeSince(view.version)) byId("watched").scrollIntoView({ block: "nearest" });
}

/** A game against a rival is shown at a pace that can be followed, and faster the longer it is. */
function pace(view) {
  const isPaced = !view.plan.found;
  const play = () => {
    view.timer = null;
    if (view !== viewing || !view.waiting.length) return;
    showEvents(view, isPaced ? Math.ceil(view.waiting.length / 12) : Infinity);
    pace(view);
  };
  if (view.waiting.length) view.timer ??= setTimeout(play, isPaced ? PAUSE_BETWEEN_MOVES : 30);
}

function watch(plan) {
  const version = currentVersion();
  const view = { plan, version, waiting: [] };
  const asker = document.activeElement;
  complain();
  noteRun("game");
  watchedSlot.start(plan.route, { ...plan.request, source: version.source, file: version.file }, (event) => {
    if (view.game) {
      view.waiting.push(event.event === "lost" ? { ...event, text: "It was cut short: the judge stopped, or another game needed its place." } : event);
      pace(view);
      return drawWatched();
    }
    if (event.event !== "start") return event.event === "lost" || complain(event.text);
    view.plan = { ...plan, request: { seed: event.seed, ...plan.request } };
    view.game = Game.started(event, false);
    view.game.apply(event);
    watched.grid.reset();
    showWatched(view);
    editor.mark(null);
    byId("watched").scrollIntoView({ block: "nearest" });
    const isStillThere = document.activeElement === asker && !byId("draft").contains(asker) && !byId("watched").contains(asker);
    if (isStillThere) byId("watched-title").focus({ preventScroll: true });
  });
}

/** Shows the stored game, if there is one. */
function startWatching() {
  const resume = (stored) => {
    const ending = stored.game.ending ?? { detail: "It was cut short when the page was left." };
    showWatched({ ...stored, game: new Game({ ...stored.game, ending }), waiting: [] });
    if (!stored.plan.found) fillPairing(byId("watch"), stored.plan.request);
  };
  restore("last run", (kind) => (lastRun = kind));
  if (restore("watched", resume)) return;
  viewing = watched.game = null;
  byId("watched").hidden = true;
}

onPairing(byId("watch"), (request) => watch({ route: "game", request }));
byId("again").onclick = () => watch(viewing.plan);
// The game catches up first, and may turn out to be over. If not, it is stopped to get its prints.
byId("stop").onclick = () => {
  showEvents(viewing, Infinity);
  const { job } = viewing.game;
  if (job) post("stop", { game: job.game }).catch((error) => error.status === 404 || complain(error.message));
};
addEventListener("pagehide", () => {
  if (!viewing || viewing.game.ending) return;
  showEvents(viewing, Infinity);
  storeWatched();
});
