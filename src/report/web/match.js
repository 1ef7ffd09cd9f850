// One match: its score, the list of its games, and the one that is open.

let replay;

function fillScore(match) {
  const side = (bot, index) => element("span", {}, botLink(bot), element("b", {}, ` ${grouped(match.wins[index])} `));
  byId("score").replaceChildren(...match.bots.map(side));
  const round = (other) => (other === match ? element("b", {}, `Round ${match.round}`) : element("a", { href: linkTo({ match: other.key }) }, `Round ${other.round}`));
  byId("rounds").replaceChildren(...(isOneFile ? [] : page.matches.map(round)));
}

/** `side` is the bot for which the games are told. */
function fillGames(match, part, games, open, side) {
  const link = (game) => {
    const hasWon = game.winner !== null && (game.winner ^ game.first) === side;
    const result = !isForfeit(game.reason) ? (hasWon ? "won" : "lost") : hasWon ? "won by forfeit" : `lost: ${FORFEITS[game.reason]}`;
    const className = hasWon ? "seat-0" : isForfeit(game.reason) ? "bad" : "";
    return element("a", { href: linkTo({ match: match.key, game: game.key }), className, ariaCurrent: game === open ? "true" : null }, `${game.id} ${result}`);
  };
  byId("games").replaceChildren(...games.map(link));
  setTabStop(byId("games"), byId("games").querySelector("[aria-current]") ?? undefined);
  byId("games-title").textContent = games.length ? `The games, as they went for ${names.get(match.bots[side])}` : "Their games were left out of this page";
  const turn = (to, text) => (match.parts[to] ? [element("a", { href: linkTo({ match: match.key, part: to + 1 }) }, text)] : []);
  const place = match.parts.length > 1 ? [element("span", {}, `Part ${part + 1} of ${grouped(match.parts.length)}`)] : [];
  byId("game-parts").replaceChildren(...turn(part - 1, "Earlier games"), ...place, ...turn(part + 1, "Later games"));
}

/** The routes to the games before and after this one, in its match. */
function gamesAround(match, part, games, open) {
  const route = (by) => {
    const next = games[games.indexOf(open) + by];
    if (next) return { match: match.key, game: next.key };
    return match.parts[part + by] && { match: match.key, part: part + by + 1, last: by < 0 ? 1 : "" };
  };
  return [route(-1), route(1)];
}

/** The routes to the games before and after this one in a list of losses, if it is on the list. */
async function lossesAround(list, game) {
  const standing = page.standings.find(({ key }) => key === list.loser);
  let earlier, isFound;
  for await (const loss of standing && game ? lossesOf(standing, list) : []) {
    if (isFound) return [earlier, routeToLoss(loss, list)];
    isFound = loss.key === game.key;
    if (!isFound) earlier = routeToLoss(loss, list);
  }
  return isFound ? [earlier, undefined] : undefined;
}

function fillPaging(routes, noun) {
  [["earlier-game", "Previous"], ["later-game", "Next"]].forEach(([id, word], index) => {
    const route = routes[index];
    Object.assign(byId(id), { textContent: `${word} ${noun}`, ariaDisabled: !route, onclick: () => route && location.assign(linkTo({ ...route, by: id })) });
  });
}

/** `found` is where the route's game is, if it names one that is here. */
async function showMatch(match, route, found) {
  const part = found?.part ?? Math.min(Math.max(parseInt(route.part, 10) - 1 || 0, 0), match.parts.length - 1);
  const games = part < 0 ? [] : await loadPart(`games-${match.key}`, part);
  // An address never opens another game than the one that it names.
  const game = route.game ? found?.game : games.at(route.last ? -1 : 0);
  const { loser, rival, how } = route;
  const losses = await lossesAround({ loser, rival, how }, game);
  const title = match.bots.map((bot) => names.get(bot)).join(" against ");
  const draw = () => {
    fillScore(match);
    fillGames(match, part, games, game, losses ? match.bots.indexOf(loser) : 0);
    fillPaging(losses ?? gamesAround(match, part, games, game), losses ? "loss" : "game");
    Object.assign(byId("to-losses"), { hidden: !losses, href: linkTo({ bot: loser, rival, how }), textContent: "← The list of losses" });
    byId("replay").hidden = !game;
    if (!game) return;
    scrollWithin(byId("games"), byId("games").querySelector("[aria-current]"));
    const seats = [game.first, 1 - game.first].map((side) => names.get(match.bots[side]));
    const remember = (step) => rememberRoute({ match: match.key, game: game.key, move: step || "", ...(losses && { loser, rival, how }) });
    replay.show(seats, game, parseInt(route.move, 10) || 0, remember);
  };
  return { view: "match", title: found ? `Game ${game.id}, ${title}` : title, draw, heading: found ? byId("game-name") : null };
}

function setUpMatch() {
  replay = new Replay();
  moveByArrows(byId("games"));
}
