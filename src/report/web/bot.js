// One bot: its figures, the games that it lost, and its matches.

const LOSSES_AT_A_TIME = 50;
let lossQuery;

const rivalIn = (match, bot) => match.bots[1 - match.bots.indexOf(bot)];

function fillFigures({ rank, points, wins, losses, elo, margin, time, forfeits }) {
  const kinds = Object.entries(forfeits).map(([reason, count]) => `${grouped(count)} ${FORFEITS[reason]}`);
  const figures = { Place: rank, ...(document.body.dataset.ladder ? {} : { Points: points }), "Games won": wins, "Games lost": losses, Elo: `${elo} ± ${margin}`, "Time used": `${time} s`, Forfeits: kinds.join(", ") || "none" };
  const figure = ([name, value]) => element("div", {}, element("dt", { className: "quiet" }, name), element("dd", {}, value));
  byId("figures").replaceChildren(...Object.entries(figures).map(figure));
}

/** `rivals` holds each one's key and matches. */
function fillRivals(bot, rivals) {
  const rounds = page.matches.reduce((most, match) => Math.max(most, match.round), 1);
  const numbers = Array.from({ length: rounds }, (_, index) => index + 1);
  const row = ([rival, matches]) => {
    const byRound = new Map(matches.map((match) => [match.round, resultLink(match, bot, isOneFile ? "" : `, round ${match.round}`)]));
    const total = page.has_rounds ? [element("td", {}, resultLink(allRoundsOf(matches), bot, ", all rounds"))] : [];
    return element("tr", {}, element("th", { className: "name", scope: "row" }, botLink(rival)), ...total, ...numbers.map((round) => element("td", {}, byRound.get(round) ?? "")));
  };
  const headings = numbers.map((round) => element("th", {}, isOneFile ? "Games" : `Round ${round}`));
  if (page.has_rounds) headings.unshift(element("th", {}, "All rounds"));
  byId("rivals").replaceChildren(element("thead", {}, element("tr", {}, element("th", { className: "name" }, "Rival"), ...headings)), element("tbody", {}, ...rivals.map(row)));
  setTabStop(byId("rivals"));
}

function fillChoices(select, choices, chosen) {
  select.replaceChildren(...choices.map(([value, text]) => new Option(text, value, false, value === chosen)));
}

async function listLosses(standing, most) {
  const [rival, how] = [byId("rival").value, byId("how").value];
  const query = (lossQuery = { standing, most });
  const found = [];
  for await (const loss of lossesOf(standing, { rival, how })) if (found.push(loss) > most) break;
  if (query !== lossQuery) return;
  const item = (loss) => {
    const href = linkTo(routeToLoss(loss, { loser: standing.key, rival, how }));
    return element("li", {}, element("a", { href }, `Game ${loss.id} against ${names.get(loss.rival) ?? loss.rival}`), element("span", { className: isForfeit(loss.reason) ? "bad" : "" }, turningPoint(loss)));
  };
  byId("losses").replaceChildren(...found.slice(0, most).map(item));
  byId("more").hidden = found.length <= most;
  const count = grouped(Math.min(found.length, most));
  const shown = found.length > most ? `The first ${count} are shown.` : rival || how ? `${count} of them ${count === "1" ? "fits" : "fit"} these filters.` : "";
  const sample = standing.losses_listed === standing.losses ? "" : ` This page includes only ${standing.losses_listed} of them.`;
  byId("loss-count").textContent = standing.losses === "0" ? "It has lost no game." : `It lost ${standing.losses} game${standing.losses === "1" ? "" : "s"}.${sample} ${shown}`;
  rememberRoute({ bot: standing.key, rival, how, shown: most > LOSSES_AT_A_TIME ? most : "" });
}

/**
 * Gives the place of a game in a list of losses, from 0, or -1 if it is not on the list.
 * @type {(standing: object, filters: Route, gameKey: string) => Promise<number>}
 */
async function placeOfLoss(standing, filters, gameKey) {
  let place = 0;
  for await (const loss of lossesOf(standing, filters)) {
    if (loss.key === gameKey) return place;
    place++;
  }
  return -1;
}

/** `loss` is the game to which the reader returns in the list. */
async function showBot({ bot, rival, how, shown, loss }) {
  const standing = page.standings.find(({ key }) => key === bot);
  const rivals = new Map(page.bots.map(({ key }) => [key, []]));
  page.matches.filter((match) => match.bots.includes(bot)).forEach((match) => rivals.get(rivalIn(match, bot)).push(match));
  const met = [...rivals].filter(([, matches]) => matches.length);
  byId("bot-name").textContent = standing.name;
  fillFigures(standing);
  fillRivals(bot, met);
  const byName = met.map(([key]) => [key, names.get(key)]).sort((a, b) => a[1].localeCompare(b[1]));
  // The address may be from before this rival got a second version.
  const earlier = page.bots.find(({ unversioned }) => unversioned && unversioned.key === rival)?.unversioned;
  if (earlier) byName.unshift([rival, `${earlier.name}, any version`]);
  const forfeits = Object.keys(standing.forfeits).map((reason) => [reason, `Forfeit: ${FORFEITS[reason]}`]);
  fillChoices(byId("rival"), [["", "Any rival"], ...byName], rival);
  fillChoices(byId("how"), [["", "In any way"], ["board", "On the board"], ["forfeit", "By any forfeit"], ...forfeits], how);
  const place = loss ? await placeOfLoss(standing, { rival: byId("rival").value, how: byId("how").value }, loss) : -1;
  const needed = LOSSES_AT_A_TIME * Math.ceil((place + 1) / LOSSES_AT_A_TIME);
  await listLosses(standing, Math.max(parseInt(shown, 10) || 0, needed, LOSSES_AT_A_TIME));
  return { view: "bot", title: standing.name, returnTo: byId("losses").children[place]?.firstChild };
}

function setUpBot() {
  moveByArrows(byId("rivals"));
  byId("rival").onchange = byId("how").onchange = () => listLosses(lossQuery.standing, LOSSES_AT_A_TIME).catch(showError);
  // Each press doubles the list, so that thousands are a few presses away.
  byId("more").onclick = async () => {
    const { standing, most } = lossQuery;
    await listLosses(standing, 2 * most).catch(showError);
    byId("losses").children[most]?.firstChild.focus();
  };
}
