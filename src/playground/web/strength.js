// @ts-check
// "How strong is my bot?": the choice of rivals, and the running score against each.

import { byId, complain, element, field, formById, say } from "./dom.js";
import { currentVersion, isStarter, watchers } from "./draft.js";
import { isInstructive, lossView } from "./losses.js";
import { rivalOptions } from "./pairing.js";
import { Run } from "./run.js";
import { restore, store } from "./storage.js";
import { asRequest, hasSameFiles, liftVersion } from "./version.js";

/**
 * @typedef {import("./jobs.js").JobEvent} Score
 * @typedef {import("./version.js").Version} Version
 */

/** No rival's name has a space at its start. */
const [LADDER, PREVIOUS] = [" ladder", " previous"];
/** With fewer games, the margin is wider than the scale. */
const FEWEST_GAMES_SCORED = 8;
/** A game may be very long, and print much, but storage is small. */
const MOST_CHARACTERS_OF_LOSSES = 600_000;
/** @type {Record<string, import("./dom.js").Words>} */
const STANDINGS = { stronger: ["Stronger", "good"], weaker: ["Weaker", "bad"], unclear: ["Too close to call"] };

const NOTHING_YET = { scores: [], losses: [], unlisted: 0, size: 0 };

const form = formById("contest");
const against = field(form, "against");
const previousOption = element("option", { value: PREVIOUS });
against.append(element("option", { value: LADDER }, "All built-in bots"), previousOption, ...rivalOptions());

/** @type {{ version: Version, how: string }[]} The last two versions that were opened or measured, the latest first. */
let earlier = [];
restore("versions", (stored) => (earlier = stored.map((/** @type {any} */ it) => ({ version: liftVersion(it.version), how: String(it.how) }))));

const previous = () => earlier.find(({ version }) => !hasSameFiles(version, currentVersion()));

function remember(/** @type {string} */ verb) {
  const version = currentVersion();
  const how = `${version.name}, as ${verb} at ${new Date().toLocaleTimeString([], { timeStyle: "short" })}`;
  earlier = [{ version, how: isStarter(version) ? "the starter" : how }, ...earlier.filter((it) => !hasSameFiles(it.version, version))].slice(0, 2);
  store("versions", earlier);
}

function drawChoice() {
  const how = previous()?.how;
  say(previousOption, `The previous version (${how ?? "none yet: edit your bot first"})`);
}
watchers.push((isOpened) => (isOpened && remember("opened"), drawChoice()));

/** @type {(score: Score) => HTMLElement} */
function scoreRow({ rival, wins, games, strength, repeats, over }) {
  const percent = (/** @type {number} */ share) => Math.round(100 * share);
  const [words, tone] = over ? STANDINGS[strength.standing] : ["Not finished", "quiet"];
  const score = games < FEWEST_GAMES_SCORED ? "" : `${percent(strength.score)}% ± ${percent(strength.margin)}`;
  const cell = (/** @type {string} */ text, className = "") => element("td", { className }, text);
  return element("tr", {}, element("th", { scope: "row" }, rival), cell(`${wins} of ${games}`), cell(score), cell(repeats && over ? "The same games repeat" : words, tone));
}

/** @type {(result: import("./run.js").Result | null) => void} */
function drawScores(result) {
  const { scores, losses, unlisted } = result ?? NOTHING_YET;
  byId("scores").hidden = !scores.length;
  byId("score-rows").replaceChildren(...scores.map(scoreRow));
  byId("lost").hidden = !losses.length;
  say(byId("lost-summary"), `Lost games (${losses.length}${unlisted ? ` of ${losses.length + unlisted}` : ""})`);
}

/** @type {(loss: import("./losses.js").Loss, version: Version) => void} */
const addLoss = (loss, version) => byId(isInstructive(loss) ? "mistakes" : "other-losses").append(lossView(loss, version));

/** @type {import("./run.js").Kind} */
const KIND = {
  route: "strength",
  noun: "measurement",
  about: "One game tells you little. This plays many games, moving first and second in turn, and says what the results show.",
  empty: () => structuredClone(NOTHING_YET),
  show(result) {
    for (const id of ["mistakes", "other-losses"]) byId(id).replaceChildren();
    for (const loss of result?.losses ?? []) addLoss(loss, /** @type {Version} */ (result?.version));
    drawScores(result);
  },
  hear({ loss, ...score }, result) {
    if (score.event === "end") return [score.text];
    result.scores.splice(score.games === 1 ? result.scores.length : -1, 1, score);
    if (loss && (result.size += JSON.stringify(loss).length) > MOST_CHARACTERS_OF_LOSSES && result.losses.length) {
      result.unlisted += 1;
    } else if (loss) {
      result.losses.push({ ...loss, rival: score.rival, number: score.games });
      addLoss(result.losses.at(-1), result.version);
    }
    Object.assign(measuring.progress, { max: score.most, value: score.games });
    drawScores(result);
    return [`Against ${score.rival}: ${score.games} of at most ${score.most} games played.`];
  },
};

function measure() {
  const before = against.value === PREVIOUS ? previous() : null;
  const sent = before && asRequest(before.version);
  if (before && !sent) return complain("The previous version was too large for the browser to keep. Open it again, and then open the new one.");
  if (against.value === PREVIOUS && !before) return complain("There is no previous version yet. Edit your bot, or open a newer one, and then measure it against this one.");
  const rival = [LADDER, PREVIOUS].includes(against.value) ? null : against.value;
  measuring.start({ rival, before: sent, from_empty: field(form, "start").value === "empty" });
  remember("measured");
}

const measuring = new Run(KIND, measure);

export function startMeasuring() {
  if (!earlier.length) earlier = [{ version: currentVersion(), how: isStarter(currentVersion()) ? "the starter" : "as it was before your latest edits" }];
  drawChoice();
  measuring.restore();
}
