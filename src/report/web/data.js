// What a results page knows, how it loads the rest, and the addresses of what it can show.
//
// A route is some of: bot, match, game, move, and a list of losses. It holds names and ids, never
// a rank. On a site a bot and a match have files; all else follows the #.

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
  const route = Object.fromEntries(new URLSearchParams(location.hash.slice(1)));
  return page.subject.key ? { ...route, [page.subject.kind]: page.subject.key } : route;
}

function linkTo({ bot, match, ...rest }) {
  const pairs = Object.entries(isOneFile ? { bot, match: rest.game ? "" : match, ...rest } : rest);
  const hash = pairs.filter(([, value]) => (value ?? "") !== "").map(([name, value]) => `${name}=${encodeURIComponent(value)}`).join("&");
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

/** `wanted` is a game's key, or else its id. Gives the game, its match and its part, or nothing. */
async function findGame(wanted, matches) {
  const id = parseInt(wanted, 10);
  for (const match of matches) {
    for (const [part, [least, most]] of match.parts.entries()) {
      const games = least <= id && id <= most ? await loadPart(`games-${match.key}`, part) : [];
      const game = games.find((one) => one.key === wanted || String(one.id) === wanted);
      if (game) return { match, part, game };
    }
  }
}

/** A bot's lost games that pass the filters, in order. It loads only as far as they are read. */
async function* lossesOf(standing, { rival, how }) {
  const isWanted = (loss) => (!rival || loss.rival === rival) && (!how || [loss.reason, isForfeit(loss.reason) ? "forfeit" : "board"].includes(how));
  for (let part = 0; part < standing.loss_parts; part++) yield* (await loadPart(`losses-${standing.key}`, part)).filter(isWanted);
}

/** `list` says whose losses are being gone through, and with which filters. */
const routeToLoss = (loss, list) => ({ match: loss.match, game: loss.key, move: loss.turning.step, ...list });

async function allMatches() {
  const parts = Array.from({ length: page.match_parts }, (_, number) => loadPart("matches", number));
  return isOneFile ? page.matches : (await Promise.all(parts)).flat();
}
