// @ts-check
// One game, move by move, and the form to appeal against it.

/** @import { GameName } from "./api.js" */
/** @import { View } from "./main.js" */
import { ask, tokenOf } from "./api.js";
import { Replay, byId, element, inside, linkTo, nameOfGame, onSubmit, show } from "./dom.js";

/**
 * @typedef {object} Found
 * @property {object} game As the results pages have it.
 * @property {string[]} seats
 * @property {(number | null)[]} versions
 * @property {string[]} logs They are empty, apart from the reader's own.
 * @property {string | null} advice
 * @property {string | null} not_counted
 * @property {string | null} ruling
 * @property {boolean} may_appeal
 * @property {boolean} is_appealed
 */

const APPEALED = "The organiser has your appeal. The ruling will be published under the standings.";
const replay = new Replay();
/** @type {GameName} */
let shown;
let addressTimer = 0;

/** @type {View} */
export async function game(route) {
  const name = /** @type {GameName} */ ({ stage: route.stage ?? "ladder", id: Number(route.game) });
  /** @type {Found} */
  const found = await ask(`games/${encodeURIComponent(name.stage)}/${name.id}`, tokenOf(route.as ? "organiser" : "entrant"));
  // Browsers refuse too many changes of the address in a row.
  const remember = (/** @type {number} */ move) => {
    const was = location.href;
    clearTimeout(addressTimer);
    addressTimer = window.setTimeout(() => location.href === was && history.replaceState(null, "", linkTo({ ...route, move })), 100);
  };
  return () => {
    shown = name;
    replay.show(found.seats, { ...found.game, logs: found.logs }, parseInt(route.move, 10) || 0, remember);
    byId("game-name").textContent = nameOfGame(name);
    const [first, second] = found.seats.map((bot, seat) => (found.versions[seat] ? [element("a", { href: linkTo({ bot }) }, bot), ` (version ${found.versions[seat]})`] : [bot]));
    show(byId("players"), ...first, " against ", ...second);
    const notes = [name.stage !== "practice" && found.not_counted && `This game does not count: ${found.not_counted}.`, found.ruling && `The organiser's ruling: ${found.ruling}`];
    byId("game-note").textContent = notes.filter(Boolean).join(" ");
    byId("advice").textContent = found.advice;
    byId("appeal-card").hidden = !found.may_appeal || Boolean(found.not_counted);
    inside(byId("appeal"), "details").toggleAttribute("open", false);
    byId("appeal-message").value = "";
    inside(byId("appeal"), ".answer").textContent = found.is_appealed ? APPEALED : "";
  };
}

onSubmit("appeal", async () => {
  await ask("appeals", tokenOf("entrant"), { game: shown, message: byId("appeal-message").value });
  byId("appeal-message").value = "";
  return APPEALED;
});
