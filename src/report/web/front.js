// The front page: finding a bot or a game, and the crosstable.

/** A link to a match, with its score and its games as `bot` sees them. */
function resultLink(match, bot, round = "") {
  const side = match.bots.indexOf(bot);
  const [won, lost] = [match.wins[side], match.wins[1 - side]];
  const ariaLabel = `${won}:${lost}, ${names.get(bot)} against ${names.get(match.bots[1 - side])}${round}`;
  const className = `result ${won > lost ? "won" : won < lost ? "lost" : ""}`;
  return element("a", { href: linkTo(routeToMatch(match, bot)), className, ariaLabel }, `${won}:${lost}`);
}

const botLink = (key) => element("a", { href: linkTo({ bot: key }) }, names.get(key));

function fillCrosstable(table) {
  const bots = page.bots.slice(0, page.labels.length).map(({ key }) => key);
  const matches = new Map(page.matches.map((match) => [match.bots.join(), match]));
  const cell = (bot, rival) => {
    const match = matches.get([bot, rival].join()) ?? matches.get([rival, bot].join());
    return element("td", {}, match ? resultLink(match, bot) : "");
  };
  const row = (bot, place) => element("tr", {}, element("th", { className: "name", scope: "row" }, `${page.labels[place]}. `, botLink(bot)), ...bots.map((rival) => cell(bot, rival)));
  const heading = (bot, place) => element("th", { scope: "col", title: names.get(bot) }, page.labels[place], element("span", { className: "unseen" }, `. ${names.get(bot)}`));
  table.append(element("thead", {}, element("tr", {}, element("td"), ...bots.map(heading))), element("tbody", {}, ...bots.map(row)));
  setTabStop(table);
  moveByArrows(table);
  // The columns have only ranks.
  const explain = ({ target }) => target.ariaLabel && (byId("pointed").textContent = target.ariaLabel);
  table.addEventListener("focusin", explain);
  table.addEventListener("pointerover", explain);
}

function filterStandings() {
  const wanted = withoutAccents(byId("find").value.trim());
  const rows = [...byId("standings").tBodies[0].rows];
  rows.forEach((row) => (row.hidden = !withoutAccents(row.cells[1].textContent).includes(wanted)));
  byId("found").textContent = wanted && `${counted(rows.filter((row) => !row.hidden).length, "bot")} found.`;
}

let crosstableFilled;

function setUpFront() {
  // It grows as the square of the field, so the first frame does not wait for it.
  const firstFrame = new Promise((resolve) => requestAnimationFrame(() => setTimeout(resolve)));
  crosstableFilled = firstFrame.then(() => fillCrosstable(byId("crosstable")));
  byId("find").oninput = filterStandings;
  byId("go").onsubmit = (event) => {
    event.preventDefault();
    location.hash = `game=${encodeURIComponent(byId("go-to").value.replace(/[\s,#]/g, ""))}`;
  };
}
