// One match: its score, the list of its games, and the one that is open.

let replay;

/** @type {(match: Match) => string} */
const roundName = ({ round }) => (round === null ? "All rounds" : `Round ${grouped(round)}`);

/**
 * `rounds` are all the pair's rounds, and `side` is the bot whose score comes first.
 * @type {(match: Match, rounds: Match[], side: number) => void}
 */
function fillScore(match, rounds, side) {
  const line = (index) => element("span", {}, botLink(match.bots[index]), element("b", {}, ` ${grouped(match.wins[index])} `));
  byId("score").replaceChildren(line(side), line(1 - side));
  const link = (other) => {
    const [href, ariaCurrent] = [linkTo(routeToMatch(other, match.bots[side])), other.key === match.key ? "page" : null];
    return element("a", { href, ariaCurrent }, `${roundName(other)} (${other.wins[side]}:${other.wins[1 - side]})`);
  };
  const list = byId("rounds");
  list.hidden = rounds.length === 0;
  if (list.hidden) return;
  list.replaceChildren(...[allRoundsOf(rounds), ...rounds].map(link));
  setTabStop(list, list.querySelector("[aria-current]"));
  scrollWithin(list, list.querySelector("[aria-current]"));
}

/** `side` is the bot for which the games are told. */
function fillGames(match, part, games, open, side) {
  const here = routeToMatch(match, match.bots[side]);
  const link = (game) => {
    const hasWon = game.winner !== null && (game.winner ^ game.first) === side;
    const result = !isForfeit(game.reason) ? (hasWon ? "won" : "lost") : hasWon ? "won by forfeit" : `lost: ${FORFEITS[game.reason]}`;
    const className = hasWon ? "seat-0" : isForfeit(game.reason) ? "bad" : "";
    return element("a", { href: linkTo({ ...here, game: game.key }), className, ariaCurrent: game === open ? "true" : null }, `${game.id} ${result}`);
  };
  byId("games").replaceChildren(...games.map(link));
  setTabStop(byId("games"), byId("games").querySelector("[aria-current]") ?? undefined);
  byId("games-title").textContent = games.length ? `The games, as they went for ${names.get(match.bots[side])}` : "Their games were left out of this page";
  const turn = (to, text) => (match.parts[to] ? [element("a", { href: linkTo({ ...here, part: to + 1 }) }, text)] : []);
  const place = match.parts.length > 1 ? [element("span", {}, `Part ${part + 1} of ${grouped(match.parts.length)}`)] : [];
  byId("game-parts").replaceChildren(...turn(part - 1, "Earlier games"), ...place, ...turn(part + 1, "Later games"));
}

/** The routes to the games before and after this one, in its match. */
function gamesAround(match, part, games, open, side) {
  const here = routeToMatch(match, match.bots[side]);
  const route = (by) => {
    const next = games[games.indexOf(open) + by];
    if (next) return { ...here, game: next.key };
    return match.parts[part + by] && { ...here, part: part + by + 1, last: by < 0 ? 1 : "" };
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
  const games = part < 0 ? [] : await gamesOf(match, part);
  // An address never opens another game than the one that it names.
  const game = route.game ? found?.game : games.at(route.last ? -1 : 0);
  const rounds = page.has_rounds ? await loadMatches(`rounds-${match.bots.join("--")}`) : [];
  const [inRound] = game && match.round === null ? await findGames(game.key, rounds) : [];
  const players = page.bots.filter(({ key }) => match.bots.includes(key));
  const [loser, viewer] = [route.loser, route.side].map((name) => name && botsNamed(name, players)[0]);
  const side = Number((loser || viewer) === match.bots[1]);
  const { rival, how } = route;
  const losses = await lossesAround({ loser, rival, how }, game);
  const pair = [side, 1 - side].map((index) => names.get(match.bots[index])).join(" against ");
  const title = page.has_rounds ? `${pair}, ${roundName(match).toLowerCase()}` : pair;
  const draw = () => {
    fillScore(match, rounds, side);
    fillGames(match, part, games, game, side);
    fillPaging(losses ?? gamesAround(match, part, games, game, side), losses ? "loss" : "game");
    Object.assign(byId("to-losses"), { hidden: !losses, href: linkTo({ bot: loser, rival, how, loss: game?.key }), textContent: "← The list of losses" });
    byId("replay").hidden = !game;
    if (!game) return;
    scrollWithin(byId("games"), byId("games").querySelector("[aria-current]"));
    const seats = [game.first, 1 - game.first].map((side) => names.get(match.bots[side]));
    const here = losses ? { match: match.key, loser, rival, how } : routeToMatch(match, match.bots[side]);
    const remember = (step) => rememberRoute({ game: game.key, move: step || "", ...here });
    byId("game-round").textContent = inRound ? roundName(inRound.match) : "";
    replay.show(seats, inRound?.game ?? game, parseInt(route.move, 10) || 0, remember);
  };
  return { view: "match", title: found ? `Game ${game.id}, ${title}` : title, draw, heading: found ? byId("game-name") : null };
}

function setUpMatch() {
  replay = new Replay();
  moveByArrows(byId("games"));
  moveByArrows(byId("rounds"));
}
