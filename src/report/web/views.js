// Shows what the address names, and puts the focus there.

const VIEWS = { front: setUpFront, bot: setUpBot, match: setUpMatch };
const firstTitle = document.title;
let visit = 0;

function showError({ message }) {
  Object.assign(byId("error"), { textContent: message, hidden: false }).focus();
}

function missingGame(game) {
  const causes = [document.querySelector(".left-out") && "it may have been left out to keep this page small", "it may not have been played yet", "one of its bots may have been replaced or withdrawn"];
  return new Error(`Game ${game.split("~")[0].slice(0, 20)} is not here. If its number is right, ${causes.filter(Boolean).join(", or ")}.`);
}

/** Gives the view to show, its title, and any error to show there. */
async function resolve(route) {
  if (page.subject.kind === "front" && route.bot && names.has(route.bot)) return location.replace(linkTo(route));
  if (route.bot && page.subject.kind !== "match") return showBot(route);
  const [a, b, ...round] = (route.match ?? "").split("--");
  const isIt = ({ key }) => key === route.match || key === [b, a, ...round].join("--");
  let match = page.matches.find(isIt) ?? (route.match && (await allMatches()).find(isIt));
  let found;
  if (route.game) {
    const matches = page.subject.kind === "match" ? [match] : await allMatches();
    found = await findGame(route.game, matches);
    match = found?.match ?? (page.subject.kind === "match" ? match : undefined);
  }
  if (!match && route.game) throw missingGame(route.game);
  if (!match && route.match) throw new Error("That match is not here. One of its bots may have been withdrawn.");
  if (!match) return { view: "front" };
  if (!byId("match")) return location.replace(linkTo({ match: match.key, game: found?.game.key, move: route.move }));
  return { ...(await showMatch(match, route, found)), error: route.game && !found && missingGame(route.game) };
}

async function followAddress(isArrival) {
  const own = ++visit;
  const route = currentRoute();
  const shown = await resolve(route).catch((error) => ({ view: "front", error }));
  if (own !== visit || !shown) return;
  Object.keys(VIEWS).forEach((view) => byId(view)?.toggleAttribute("hidden", view !== shown.view));
  shown.draw?.();
  if (isOneFile) document.title = shown.title ? `${shown.title} · ${firstTitle}` : firstTitle;
  byId("error").hidden = true;
  if (shown.error) return showError(shown.error);
  // The button that led here keeps the focus, from one file to the next too.
  if (shown.view === "match" && ["earlier-game", "later-game"].includes(route.by)) return byId(route.by).focus();
  // Back returns to the link that was followed from here.
  const [holder, href] = history.state ?? [];
  if (holder === "crosstable") await crosstableFilled;
  const followed = shown.view !== "match" && [...(byId(holder)?.querySelectorAll("a") ?? [])].find((link) => link.href === href);
  if (followed) return followed.focus();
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
