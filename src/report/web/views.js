// Shows what the address names, and puts the focus there.

const VIEWS = { front: setUpFront, bot: setUpBot, match: setUpMatch };
const firstTitle = document.title;
let visit = 0;

function showError({ message }) {
  Object.assign(byId("error"), { textContent: message, hidden: false }).focus();
}

function missingGame(game) {
  const causes = [document.querySelector(".left-out") && "it may have been left out to keep this page small", "it may not have been played yet", document.body.dataset.ladder ? "it may be void or have a disqualified player" : "one of its bots may have been replaced or withdrawn"];
  return new Error(`Game ${game.split("~")[0].slice(0, 20)} is not here. If its number is right, ${causes.filter(Boolean).join(", or ")}.`);
}

/**
 * Lets the reader choose, since an address never opens a guess.
 * @type {(choices: [text: string, route: Route][]) => object}
 */
function showChoices(choices) {
  byId("choices").replaceChildren(...choices.map(([text, route]) => element("li", {}, element("a", { href: linkTo(route) }, text))));
  return { view: "choice", title: "Which one do you mean?" };
}

/** @type {(route: Route) => Promise<object | undefined>} */
async function resolveBot(route) {
  const routes = botsNamed(route.bot, page.bots).map((bot) => ({ ...route, bot }));
  if (routes.length === 0) throw new Error("That bot is not in these standings. Check its name; it may also have been withdrawn.");
  if (routes.length > 1) return showChoices(routes.map((one) => [names.get(one.bot), one]));
  return byId("bot") ? showBot(routes[0]) : location.replace(linkTo(routes[0]));
}

/**
 * Gives the matches that "A--B" may mean, each with the key of its A.
 * @type {(text: string) => Promise<{match: Match, side: string}[]>}
 */
async function matchesNamed(text) {
  const { sides, round } = readMatchName(text, page.bots) ?? {};
  if (!sides) return [];
  const sideIn = ({ bots }) => bots.find((bot, index) => sides[0].includes(bot) && sides[1].includes(bots[1 - index]));
  const pairs = new Map();
  for (const match of (await allMatches()).filter(sideIn)) pairs.set(match.bots.join(), [...(pairs.get(match.bots.join()) ?? []), match]);
  const wanted = (rounds) => {
    // In the one file a pair's rounds make one match.
    if (isOneFile || round === "all") return page.has_rounds ? [allRoundsOf(rounds)] : rounds;
    return rounds.filter((match) => match.round === Number(round));
  };
  return [...pairs.values()].flatMap(wanted).map((match) => ({ match, side: sideIn(match) }));
}

/** @type {(route: Route) => Promise<object | undefined>} */
async function resolveMatch(route) {
  const isOwnPage = page.subject.kind === "match";
  const named = isOwnPage ? [{ match: page.matches[0] }] : await matchesNamed(route.match ?? "");
  let found = route.game ? await findGames(route.game, named.map(({ match }) => match)) : [];
  if (route.game && found.length === 0 && !isOwnPage) found = await findGames(route.game, await allMatches());
  const fitting = found.length > 0 || (route.game && !isOwnPage) ? found : named;
  if (fitting.length === 0) throw route.game ? missingGame(route.game) : new Error("That match is not here. Check its bots' names; one of them may also have been withdrawn.");
  const exactRoute = ({ match, game }) => {
    const side = route.side ?? routeToMatch(match, named.find((one) => one.side && match.bots.includes(one.side))?.side).side;
    return { ...route, match: match.key, game: game?.key ?? route.game, side };
  };
  const text = ({ match, game }) => `${game ? `Game ${game.id}, ` : ""}${match.bots.map((bot) => names.get(bot)).join(" against ")}`;
  if (fitting.length > 1) return showChoices(fitting.map((one) => [text(one), exactRoute(one)]));
  if (!byId("match")) return location.replace(linkTo(exactRoute(fitting[0])));
  return { ...(await showMatch(fitting[0].match, exactRoute(fitting[0]), found[0])), error: route.game && !found[0] && missingGame(route.game) };
}

/** Gives the view to show, its title, and any error to show there. Gives nothing if it leaves for another file. */
async function resolve(route) {
  if (page.subject.kind === "moved") return location.replace(`${byId("home").href}#${hashOf(route)}`);
  if (route.bot && page.subject.kind !== "match") return resolveBot(route);
  return route.match || route.game ? resolveMatch(route) : { view: "front" };
}

async function followAddress(isArrival) {
  const own = ++visit;
  const route = currentRoute();
  const shown = await resolve(route).catch((error) => ({ view: "front", error }));
  if (own !== visit || !shown) return;
  [...Object.keys(VIEWS), "choice"].forEach((view) => byId(view)?.toggleAttribute("hidden", view !== shown.view));
  shown.draw?.();
  document.title = shown.title ? `${shown.title} · ${byId("home").textContent}` : firstTitle;
  byId("error").hidden = true;
  if (shown.error) return showError(shown.error);
  // The button that led here keeps the focus, from one file to the next too.
  if (shown.view === "match" && ["earlier-game", "later-game"].includes(route.by)) return byId(route.by).focus();
  // Back returns to the link that was followed from here.
  const [holder, href] = history.state ?? [];
  if (holder === "crosstable") await crosstableFilled;
  const followed = shown.view !== "match" && [...(byId(holder)?.querySelectorAll("a") ?? [])].find((link) => link.href === href);
  if (followed) return followed.focus();
  if (shown.returnTo) {
    shown.returnTo.focus({ preventScroll: true });
    return shown.returnTo.scrollIntoView({ block: "center" });
  }
  if (isArrival && !shown.heading) return;
  (shown.heading ?? byId(shown.view).querySelector("h2")).focus({ preventScroll: true });
  if (shown.heading) byId("replay").scrollIntoView({ block: "nearest" });
  else scrollTo(0, 0);
}

Object.entries(VIEWS).forEach(([view, setUp]) => byId(view) && setUp());
document.querySelectorAll(".home").forEach((link) => (link.href = byId("home").href));
addEventListener("click", ({ target }) => target.href && history.replaceState([target.parentElement.closest("[id]")?.id, target.href], ""));
addEventListener("hashchange", () => followAddress(false));
followAddress(true);
