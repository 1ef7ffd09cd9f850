// What a results page knows, how it loads the rest, and the addresses of what it can show.
/* exported row */
//
// A route is some of: bot, match, game, move, the side from which a match is told, and a list of
// losses. It holds names and ids, never a rank. On a site a bot and a match have files; all else
// follows the #.

/** @typedef {Record<string, string | number | undefined>} Route */
/** @typedef {{key: string, bots: string[], round: number | null, wins: number[], parts: number[][]}} Match Its round is null if it is all the pair's rounds together. */

const page = JSON.parse(byId("data").textContent);
const isOneFile = page.subject.kind === "all";
const names = new Map(page.bots.map(({ key, name }) => [key, name]));
const loading = new Map();

/** Each line of a part calls this. */
function row(value) {
  document.currentScript.rows.push(value);
}

/** The rows in one chunk of a long list. */
async function loadPart(listName, number) {
  const part = `${listName}.${number}`;
  if (isOneFile) return page.parts[part];
  const load = (resolve, reject) => {
    const { root, edition } = document.body.dataset;
    const script = element("script", { src: `${root}data/${part}.js?${edition}`, rows: [] });
    script.onload = () => resolve(script.rows.sort((a, b) => a.id - b.id));
    script.onerror = () => {
      loading.delete(part);
      reject(new Error("A part of this site could not be loaded. Reload the page; if you copied the site, copy its whole folder."));
    };
    document.head.append(script);
  };
  if (!loading.has(part)) loading.set(part, new Promise(load));
  return loading.get(part);
}

function currentRoute() {
  // People type names such as "C++" and "Tom & Jerry" without escaping them.
  const hash = location.hash.slice(1).replace(/\+|&(?!\w+=|$)/g, encodeURIComponent);
  const route = Object.fromEntries(new URLSearchParams(hash));
  const [kind, key] = page.subject.kind === "moved" ? page.subject.key : [page.subject.kind, page.subject.key];
  return key ? { ...route, [kind]: key } : route;
}

/** @type {(route: Route) => string} */
function hashOf(route) {
  const pairs = Object.entries(route).filter(([, value]) => (value ?? "") !== "");
  return pairs.map(([name, value]) => `${name}=${encodeURIComponent(value)}`).join("&");
}

/**
 * The route to a match, told from the side of `bot`. The first bot's side is the default.
 * @type {(match: Match, bot: string | undefined) => Route}
 */
const routeToMatch = (match, bot) => ({ match: match.key, side: bot === match.bots[1] ? bot : "" });

/**
 * Adds up the rounds of one pair.
 * @type {(rounds: Match[]) => Match}
 */
function allRoundsOf(rounds) {
  const [{ bots }] = rounds;
  const wins = [0, 1].map((side) => rounds.reduce((sum, round) => sum + round.wins[side], 0));
  return { key: `${bots.join("--")}--all`, bots, round: null, wins, parts: [] };
}

function linkTo({ bot, match, ...rest }) {
  const hash = hashOf(isOneFile ? { bot, match: rest.game ? "" : match, ...rest } : rest);
  if (isOneFile) return `#${hash}`;
  const file = bot ? `bots/${encodeURIComponent(bot)}` : match ? `matches/${encodeURIComponent(match)}` : "index";
  return `${document.body.dataset.root}${file}.html${hash && "#"}${hash}`;
}

let addressTimer;

/** Makes the address follow what is shown. Browsers refuse too many such changes in a row. */
function rememberRoute(route) {
  const was = location.href;
  const { hash } = new URL(linkTo(route), was);
  clearTimeout(addressTimer);
  addressTimer = setTimeout(() => location.href === was && history.replaceState(history.state, "", was.split("#")[0] + hash), 100);
}

/**
 * One part of a match's games. For all rounds together it holds only the result of each game.
 * @type {(match: Match, part: number) => Promise<object[]>}
 */
const gamesOf = (match, part) => loadPart(`${match.round === null ? "outcomes" : "games"}-${match.key}`, part);

/**
 * Gives each game that `wanted` may mean, with its match and its part. A key means one game, but
 * several games that `match` stored may share an id.
 * @type {(wanted: string, matches: Match[]) => Promise<{match: Match, part: number, game: object}[]>}
 */
async function findGames(wanted, matches) {
  const id = parseInt(wanted, 10);
  const found = [];
  for (const match of matches) {
    for (const [part, [least, most]] of match.parts.entries()) {
      for (const game of least <= id && id <= most ? await gamesOf(match, part) : []) {
        if (game.key === wanted) return [{ match, part, game }];
        if (String(game.id) === wanted) found.push({ match, part, game });
      }
    }
  }
  return found;
}

/** A bot's lost games that pass the filters, in order. It loads only as far as they are read. */
async function* lossesOf(standing, { rival, how }) {
  const isWanted = (loss) => (!rival || [loss.rival, loss.unversioned_rival].includes(rival)) && (!how || [loss.reason, isForfeit(loss.reason) ? "forfeit" : "board"].includes(how));
  for (let part = 0; part < standing.loss_parts; part++) yield* (await loadPart(`losses-${standing.key}`, part)).filter(isWanted);
}

/** `list` says whose losses are being gone through, and with which filters. */
const routeToLoss = (loss, list) => ({ match: loss.match, game: loss.key, move: loss.turning.step, ...list });

/** @type {(listName: string) => Promise<Match[]>} */
async function loadMatches(listName) {
  const parts = Array.from({ length: page.match_parts }, (_, number) => loadPart(listName, number));
  return (await Promise.all(parts)).flat();
}

const allMatches = async () => (isOneFile ? page.matches : loadMatches("matches"));
