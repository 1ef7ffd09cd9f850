// @ts-check
// Signs in from a link, shows the view that the address names, and keeps it up to date.

/** @import { Summary } from "./api.js" */
import { Refusal, ask, keepToken, tokenOf } from "./api.js";
import { bot } from "./bot.js";
import { byId, complain, confirm, inWords, show } from "./dom.js";
import { game } from "./game.js";
import { home } from "./home.js";
import { manage } from "./manage.js";
import { me } from "./me.js";

/**
 * @typedef {Record<string, string>} Route What follows the # in the address.
 * @typedef {(route: Route, summary: Summary) => Promise<() => void>} View It fetches, and gives the function that draws.
 */

const BETWEEN_LOOKS = 2000;
/** @type {Record<string, View>} */
const VIEWS = { home, about: async () => () => {}, me, bot, game, manage };
let [looks, timer] = [0, 0];
/** It is true until the view that the address names has been drawn. */
let isArriving = true;

const currentRoute = () => Object.fromEntries(new URLSearchParams(location.hash.slice(1)));
const viewOf = (/** @type {Route} */ route) => ("rules" in route ? "about" : (["game", "bot", "me", "manage"].find((name) => name in route) ?? "home"));

/** Takes a token out of the address, so that it is not copied or bookmarked by mistake. */
async function signIn(/** @type {Route} */ { token, organiser }) {
  history.replaceState(null, "", token ? "#me" : "#manage");
  if (organiser) return keepToken("organiser", organiser);
  const other = tokenOf("entrant");
  if (other && other !== token) {
    // Otherwise a rival's link could make this browser upload into the rival's account.
    const [before, now] = await Promise.all([ask("me", other).catch(() => null), ask("me", token)]);
    if (before && (await confirm(`You are signed in as ${before.name}, but this link belongs to ${now.name}. Whoever else has it can see what you upload.`, `Sign in as ${now.name}`)) === null) return;
  }
  keepToken("entrant", token);
}

/** @param {string} view */
function reveal(view) {
  Object.keys(VIEWS).forEach((name) => (byId(`view-${name}`).hidden = name !== view));
  for (const tab of document.querySelectorAll("a[data-view]")) {
    const name = tab.getAttribute("data-view");
    tab.ariaCurrent = name === view ? "page" : null;
    tab.toggleAttribute("hidden", name === "manage" && !tokenOf("organiser"));
  }
}

/** @type {(view: string, route: Route) => void} */
function focusOn(view, { at }) {
  const headings = (byId(at) ?? byId(`view-${view}`)).querySelectorAll("h2[tabindex]");
  const heading = /** @type {HTMLElement[]} */ ([...headings]).find((one) => one.offsetParent);
  if (byId("error").hidden) heading?.focus({ preventScroll: true });
  if (at) heading?.scrollIntoView();
  else scrollTo(0, 0);
}

async function look() {
  const [own, route] = [++looks, currentRoute()];
  const view = viewOf(route);
  clearTimeout(timer);
  try {
    /** @type {Summary} */
    const summary = await ask("contest");
    show(byId("news"), summary.news);
    // A game does not change, and drawing it again would lose the reader's place.
    const draw = view === "game" && !isArriving ? () => {} : await VIEWS[view](route, summary);
    if (own !== looks) return;
    reveal(view);
    draw();
    if (isArriving) focusOn(view, route);
    [isArriving, byId("offline").hidden] = [false, true];
  } catch (error) {
    if (own !== looks) return;
    if (error instanceof Refusal) {
      complain(error.message);
      history.replaceState(null, "", view === "me" && !tokenOf("entrant") ? "#me" : "#");
      if (view !== "home") return look();
    } else byId("offline").hidden = false;
  }
  timer = window.setTimeout(() => document.hidden || look(), BETWEEN_LOOKS);
}

async function followAddress() {
  const route = currentRoute();
  complain();
  if (route.token || route.organiser) await signIn(route).catch((error) => complain(inWords(error)));
  isArriving = true;
  await look();
}

addEventListener("hashchange", followAddress);
addEventListener("refresh", look);
document.addEventListener("visibilitychange", () => document.hidden || look());
followAddress();
