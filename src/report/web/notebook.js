// @ts-check
// Shows the games of a notebook's cell, one at a time.
/* global Replay, element */

function showNotebookGames() {
  /** @type {{ seats: string[], game: { id: number, winner: number | null } }[]} */
  const games = JSON.parse(String(document.getElementById("data")?.textContent));
  const which = /** @type {HTMLSelectElement} */ (document.getElementById("which"));
  const replay = new Replay();
  const show = () => {
    const { seats, game } = games[which.selectedIndex];
    // A position that is still being played opens where it stands.
    replay.show(seats, game, game.id ? 0 : Infinity, () => {});
  };
  const label = (/** @type {typeof games[0]} */ { seats, game }) => `Game ${game.id}: ${game.winner === null ? "nobody" : seats[game.winner]} won`;
  which.replaceChildren(...games.map((one) => element("option", {}, label(one))));
  Object.assign(which, { hidden: games.length < 2, onchange: show });
  show();
}

showNotebookGames();
