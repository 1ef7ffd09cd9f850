// One match: its score, the list of its games, and the one that is open.

let replay;

function fillScore(match) {
  const side = (bot, index) => element("span", {}, botLink(bot), element("b", {}, ` ${grouped(match.wins[index])} `));
  byId("score").replaceChildren(...match.bots.map(side));
  const round = (other) => (other === match ? element("b", {}, `Round ${match.round}`) : element("a", { href: linkTo({ match: other.key }) }, `Round ${other.round}`));
  byId("rounds").replaceChildren(...(isOneFile ? [] : page.matches.map(round)));
}

function fillGames(match, part, games, open) {
  const link = (game) => {
    const winner = game.winner === null ? null : game.winner ^ game.first;
    const text = `${game.id} ${winner === 0 ? "won" : "lost"}${isForfeit(game.reason) ? `, ${FORFEITS[game.reason]}` : ""}`;
    const className = `${winner === 0 ? "seat-0" : ""} ${isForfeit(game.reason) ? "bad" : ""}`;
    return element("a", { href: linkTo({ match: match.key, game: game.key }), className, ariaCurrent: game === open ? "true" : null }, text);
  };
  byId("games").replaceChildren(...games.map(link));
  setTabStop(byId("games"), byId("games").querySelector("[aria-current]") ?? undefined);
  byId("games-note").textContent = games.length ? `Each game's number, and how it went for ${names.get(match.bots[0])}.` : "Their games were left out of this page.";
  const turn = (to, text) => (match.parts[to] ? [element("a", { href: linkTo({ match: match.key, part: to + 1 }) }, text)] : []);
  const place = match.parts.length > 1 ? [element("span", {}, `Part ${part + 1} of ${grouped(match.parts.length)}`)] : [];
  byId("game-parts").replaceChildren(...turn(part - 1, "Earlier games"), ...place, ...turn(part + 1, "Later games"));
  for (const [id, by] of [["earlier-game", -1], ["later-game", 1]]) {
    const next = games[games.indexOf(open) + by];
    const route = next ? { game: next.key } : match.parts[part + by] && { part: part + by + 1, last: by < 0 ? 1 : "" };
    byId(id).ariaDisabled = !route;
    byId(id).onclick = () => route && location.assign(linkTo({ match: match.key, ...route }));
  }
}

/** `found` is where the route's game is, if it names one that is here. */
async function showMatch(match, route, found) {
  const part = found?.part ?? Math.min(Math.max(parseInt(route.part, 10) - 1 || 0, 0), match.parts.length - 1);
  const games = part < 0 ? [] : await loadPart(`games-${match.key}`, part);
  // An address never opens another game than the one that it names.
  const game = route.game ? found?.game : games.at(route.last ? -1 : 0);
  const title = match.bots.map((bot) => names.get(bot)).join(" against ");
  const draw = () => {
    fillScore(match);
    fillGames(match, part, games, game);
    byId("replay").hidden = !game;
    if (!game) return;
    scrollWithin(byId("games"), byId("games").querySelector("[aria-current]"));
    replay.show(match, game, parseInt(route.move, 10) || 0);
  };
  return { view: "match", title: found ? `Game ${game.id}, ${title}` : title, draw, heading: found ? byId("game-name") : null };
}

function setUpMatch() {
  replay = new Replay();
  moveByArrows(byId("games"));
}
