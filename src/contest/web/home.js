// @ts-check
// The front page: the final, the ladder's standings and the rulings.

/** @import { Ruling, Standing, Summary } from "./api.js" */
/** @import { View } from "./main.js" */
import { ask } from "./api.js";
import { byId, counted, element, grouped, linkTo, nameOfGame, quiet, show, signed } from "./dom.js";

const cell = (/** @type {(Node | string)[]} */ ...children) => element("td", {}, ...children);
const nameCell = (/** @type {(Node | string)[]} */ ...children) => element("th", { className: "name", scope: "row" }, ...children);

/** @param {Standing} standing */
function ladderRow({ rank, bot, version, wins, losses, elo, elo_margin, provisional }) {
  const name = nameCell(element("a", { href: linkTo({ bot }) }, bot), ...(provisional ? [" ", element("span", { className: "tag" }, "provisional")] : []));
  const rating = cell(element("b", {}, signed(elo)), element("span", { className: "quiet wide" }, ` ± ${elo_margin}`));
  return element("tr", {}, cell(`${rank}`), name, element("td", { className: "wide" }, version), cell(grouped(wins)), cell(grouped(losses)), rating);
}

/** @param {Summary} summary */
function showFinal({ finalists, final, has_final_site }) {
  byId("final").hidden = !finalists.length;
  if (!final) return show(byId("final-body"), element("p", {}, `The finalists are ${new Intl.ListFormat("en-GB").format(finalists)}.`));
  const headings = ["#", "Bot", "Points", "Won", "Lost"].map((text) => element("th", { className: text === "Bot" ? "name" : "" }, text));
  const rows = final.map(({ rank, bot, points, wins, losses }) => element("tr", {}, cell(`${rank}`), nameCell(bot), cell(element("b", {}, points)), cell(grouped(wins)), cell(grouped(losses))));
  const table = element("table", { className: "ruled" }, element("thead", {}, element("tr", {}, ...headings)), element("tbody", {}, ...rows));
  show(byId("final-body"), table, has_final_site ? element("p", {}, element("a", { href: "final/index.html" }, "Every game of the final")) : quiet("The pages of its games are being made."));
}

/** @param {Ruling} ruling */
function rulingRow({ game, is_void, reason, players }) {
  const outcome = !is_void ? "stands" : game.stage === "final" ? "was void, and is played again" : "is void";
  const name = game.stage === "ladder" ? element("a", { href: linkTo({ game: game.id }) }, nameOfGame(game)) : nameOfGame(game);
  return element("li", {}, element("b", {}, name, `, ${players.join(" against ")}, ${outcome}. `), reason);
}

/** @type {View} */
export async function home(_, summary) {
  /** @type {{ standings: Standing[] }} */
  const { standings } = await ask("standings");
  return () => {
    showFinal(summary);
    show(byId("ladder-size"), standings.length ? `${counted(standings.length, "bot")}, and ${counted(summary.games, "game")} played so far. Choose a bot to see its games.` : "No bot has been accepted yet.");
    byId("standings").hidden = !standings.length;
    show(byId("standings-rows"), ...standings.map(ladderRow));
    const disqualified = summary.disqualified.map(({ name, reason }) => element("li", {}, element("b", {}, `${name} is disqualified. `), reason));
    const rulings = [...disqualified, ...summary.rulings.map(rulingRow)];
    byId("rulings").hidden = !rulings.length;
    show(byId("rulings-rows"), ...rulings);
  };
}
