// @ts-check
// A bot's rating over time, and the list of its games. Its own entrant sees the same.

/** @import { Bot, Point } from "./api.js" */
/** @import { Route, View } from "./main.js" */
import { ask, tokenOf } from "./api.js";
import { byId, counted, element, grouped, inside, isForfeit, linkTo, quiet, show, signed, turningPoint, when } from "./dom.js";

/** @typedef {{ id: number, at: string, rival: string, version: number, has_won: boolean, reason: string, turning: { step: number }, not_counted: string | null }} Row */

/** @type {(tag: string, attributes: Record<string, string | number>, ...children: Node[]) => SVGElement} */
function drawn(tag, attributes, ...children) {
  const made = document.createElementNS("http://www.w3.org/2000/svg", tag);
  Object.entries(attributes).forEach(([name, value]) => made.setAttribute(name, String(value)));
  made.append(...children);
  return made;
}

/** @param {Point[]} points */
function chart(points) {
  const [times, ratings] = [points.map(({ at }) => Date.parse(at)), points.map(({ elo }) => elo)];
  const [low, high] = [Math.floor(Math.min(...ratings) / 50 - 0.1) * 50, Math.ceil(Math.max(...ratings) / 50 + 0.1) * 50];
  const [first, last] = [points[0], points[points.length - 1]];
  const x = (/** @type {number} */ index) => (100 * (times[index] - times[0])) / Math.max(Date.parse(last.at) - times[0], 1);
  const changes = points.flatMap(({ version }, index) => (index && version !== points[index - 1].version ? [drawn("line", { x1: x(index), x2: x(index), y1: 0, y2: 100 })] : []));
  const line = drawn("polyline", { points: ratings.map((elo, index) => `${x(index)},${(100 * (high - elo)) / (high - low)}`).join(" ") });
  const label = `The rating went from ${signed(first.elo)} to ${signed(last.elo)}. Its highest was ${signed(Math.max(...ratings))}.`;
  const ends = (/** @type {string} */ kind, /** @type {string[]} */ texts) => element("div", { className: `quiet ${kind}` }, ...texts.map((text) => element("span", {}, text)));
  const picture = drawn("svg", { viewBox: "0 0 100 100", preserveAspectRatio: "none", role: "img", "aria-label": label }, ...changes, line);
  const caption = changes.length ? [quiet("A dashed line marks a new version.")] : [];
  return element("div", {}, element("div", { className: "chart" }, ends("scale", [signed(high), signed(low)]), picture, ends("span", [when(first.at), when(last.at)])), ...caption);
}

/** @type {(container: Element, bot: Bot) => void} */
export function showRating(container, { standing, history }) {
  if (!standing) return show(container, quiet("This bot is not on the ladder."));
  const { rank, elo, elo_margin, provisional, version, wins, losses } = standing;
  const rating = element("b", {}, `Place ${rank}, with ${provisional ? "a provisional" : "a"} rating of ${signed(elo)} ± ${elo_margin}.`);
  show(container, element("p", {}, rating, ` Version ${version} has won ${counted(wins, "game")} and lost ${grouped(losses)}.`), history.length > 1 && chart(history));
}

/** @param {Row} row */
function gameRow({ id, at, rival, version, has_won, reason, turning, not_counted }) {
  const link = element("a", { href: linkTo({ game: id, move: has_won ? null : turning.step }) }, `Game ${id} against ${rival}`);
  const result = !has_won ? turningPoint({ reason, turning }) : isForfeit(reason) ? "Won by forfeit" : "Won";
  const tone = has_won ? "good" : isForfeit(reason) ? "bad" : "";
  const outcome = element("span", { className: tone }, not_counted ? `${result}. It does not count: ${not_counted}` : result);
  return element("li", {}, element("span", {}, link, element("span", { className: "quiet" }, ` played by version ${version} on ${when(at)}`)), outcome);
}

/**
 * Fetches a page of games, and gives the function that shows it. `base` is the route of the view.
 * @type {(card: Element, bot: string, base: Route, route: Route) => Promise<() => void>}
 */
export async function listGames(card, bot, base, { only, from }) {
  const query = new URLSearchParams({ bot, ...(only && { only }), ...(from && { from }) });
  /** @type {{ games: Row[], next: number | null }} */
  const { games, next } = await ask(`games?${query}`, tokenOf("entrant"));
  /** @type {(text: string, route: object, isCurrent?: boolean) => HTMLElement} */
  const link = (text, route, isCurrent) => element("a", { href: linkTo({ ...base, ...route, at: card.id }), ariaCurrent: isCurrent ? "true" : null }, text);
  return () => {
    show(inside(card, ".filters"), link("All games", {}, !only), link("Lost games", { only: "losses" }, only === "losses"), link("Forfeits", { only: "forfeits" }, only === "forfeits"));
    show(inside(card, ".games"), ...(games.length ? games.map(gameRow) : [element("li", { className: "quiet" }, "There are none yet.")]));
    show(inside(card, ".pages"), from && link("The latest games", { only }), next !== null && link("Earlier games", { only, from: next }));
  };
}

/** @type {View} */
export async function bot(route) {
  const [found, showGames] = await Promise.all([ask(`bot?${new URLSearchParams({ bot: route.bot })}`), listGames(byId("bot-games"), route.bot, { bot: route.bot }, route)]);
  return () => {
    show(byId("bot-name"), found.name);
    showRating(byId("bot-rating"), found);
    showGames();
  };
}
