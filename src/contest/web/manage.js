// @ts-check
// The organiser's page.

/** @import { GameName } from "./api.js" */
/** @import { View } from "./main.js" */
import { Refusal, ask, keepToken, linkWith, send, tokenOf } from "./api.js";
import { byId, complain, confirm, counted, element, inWords, linkTo, nameOfGame, onSubmit, quiet, refresh, show, when } from "./dom.js";

/**
 * @typedef {{ name: string, can_sign_in: boolean, can_be_renamed: boolean, disqualified: string | null, uploads: number, playing: number | null, last_upload: string | null }} Entrant
 * @typedef {{ game: GameName, appeals: { name: string, message: string }[], awaits_replay: boolean, replay: { is_same: boolean, report: string } | null }} Case
 * @typedef {{ entrants: Entrant[], cases: Case[], running: string[], waiting: string[], needing_games: number, is_settled: boolean, problems: { text: string, at: string }[], is_paused: boolean, has_join_code: boolean }} Overview
 * @typedef {{ action: string, name?: string, new_name?: string, game?: GameName, is_void?: boolean, reason?: string }} Action
 */

const MOST_JOBS_LISTED = 30;

/**
 * With a `question`, the organiser is asked first, and for a reason or a new name if the action has that key.
 * @type {(text: string, action: Action, question?: string) => HTMLElement}
 */
const button = (text, action, question) => element("button", { value: JSON.stringify({ action, question }) }, text);
const buttons = (/** @type {(HTMLElement | false)[]} */ ...all) => element("div", { className: "controls" }, ...all.filter(Boolean));
const note = (/** @type {string} */ text) => element("li", { className: "quiet" }, text);

/** @param {Action} action */
async function carryOut(action) {
  const { name, token, code } = await ask("organiser", tokenOf("organiser"), action);
  if (!token && !code) return false;
  byId("secrets").hidden = false;
  byId("secrets-text").append(code ? `Join code\t${code}\n` : `${name}\t${linkWith(token)}\n`);
  return true;
}

/** @param {Entrant} entrant */
function entrantRow({ name, can_sign_in, can_be_renamed, disqualified, uploads, playing, last_upload }) {
  const entry = disqualified ? `Disqualified, for the reason "${disqualified}".` : playing ? `Version ${playing} plays.` : "No version is playing.";
  const facts = [entry, last_upload && `${counted(uploads, "upload")}, the last on ${when(last_upload)}.`, !can_sign_in && "The link is revoked."];
  const actions = buttons(
    button("New link", { action: "invite_again", name }, `Make a new link for ${name}? The old one will stop working.`),
    can_be_renamed && button("Rename", { action: "rename", name, new_name: "" }, `Rename ${name}? Their link stays the same.`),
    can_sign_in && button("Revoke", { action: "revoke", name }, `Revoke the link of ${name}? They cannot sign in or upload without a new one. Their bot keeps playing.`),
    disqualified ? button("Reinstate", { action: "reinstate", name }) : button("Disqualify", { action: "disqualify", name, reason: "" }, `Disqualify ${name}? Their bot leaves the ladder and the final, and its games stop counting.`),
  );
  return element("li", {}, element("p", {}, element("b", {}, element("a", { href: linkTo({ bot: name }) }, name)), " ", element("span", { className: "quiet" }, facts.filter(Boolean).join(" "))), actions);
}

/** @param {Case} open */
function caseRow({ game, appeals, awaits_replay, replay }) {
  const link = element("a", { href: linkTo({ game: game.id, stage: game.stage, as: "organiser" }) }, nameOfGame(game));
  const messages = appeals.map(({ name, message }) => element("p", { className: "typed" }, element("b", {}, `${name}: `), message));
  const effect = game.stage === "final" ? "It will be played again, and the new result will count." : "It will stop counting.";
  const actions = buttons(
    button(replay ? "Replay it again" : "Replay it", { action: "replay", game }),
    Boolean(replay) && button("Let it stand", { action: "rule", game, is_void: false, reason: "" }, `${nameOfGame(game)} will keep its result.`),
    Boolean(replay) && button("Void it", { action: "rule", game, is_void: true, reason: "" }, `${nameOfGame(game)} will be void. ${effect}`),
  );
  const report = replay ? [element("p", { className: `typed ${replay.is_same ? "" : "bad"}` }, replay.report)] : [];
  return element("li", {}, element("p", {}, element("b", {}, link)), ...messages, ...(awaits_replay ? [quiet("It is waiting to be played again.")] : [...report, actions]));
}

/** @param {Overview} overview */
function showQueue({ running, waiting, needing_games, is_settled, is_paused }) {
  const jobs = [...running.map((job) => `${job}: under way`), ...waiting.map((job) => `${job}: waiting`)];
  const more = jobs.length - MOST_JOBS_LISTED;
  const ladder = note(is_paused ? "All checks and games are paused." : is_settled || !needing_games ? "The ladder has nothing to play just now." : `The ladder is playing games for ${counted(needing_games, "bot")}.`);
  show(byId("queue"), ladder, ...jobs.slice(0, MOST_JOBS_LISTED).map((job) => element("li", {}, job)), more > 0 && note(`And ${more} more.`));
}

/** @type {View} */
export async function manage() {
  /** @type {Overview} */
  const overview = await ask("organiser", tokenOf("organiser"));
  const { entrants, cases, problems, is_paused, has_join_code } = overview;
  return () => {
    show(byId("problems"), ...problems.map(({ text, at }) => element("li", { className: "bad typed" }, `${when(at)}: ${text}`)));
    show(
      byId("switches"),
      is_paused ? button("Resume", { action: "resume" }) : button("Pause", { action: "pause" }, "Stop all checks and games? Uploads are still stored, and the deadline still applies."),
      button("Make a join code", { action: "new_join_code" }, `Anybody who has the code can join.${has_join_code ? " The old code will stop working." : ""}`),
      has_join_code && button("Cancel the join code", { action: "stop_joining" }),
    );
    show(byId("cases"), ...(cases.length ? cases.map(caseRow) : [note("No appeal is waiting.")]));
    show(byId("entrants"), ...(entrants.length ? entrants.map(entrantRow) : [note("Nobody has been invited yet.")]));
    showQueue(overview);
  };
}

byId("view-manage").onclick = async ({ target }) => {
  if (!(target instanceof HTMLButtonElement) || !target.value) return;
  /** @type {{ action: Action, question?: string }} */
  const { action, question } = JSON.parse(target.value);
  const label = "reason" in action ? "The reason, which is published" : "new_name" in action ? "The new name" : "";
  const text = question ? await confirm(question, target.textContent, label) : "";
  if (text === null) return;
  complain();
  if (await carryOut({ ...action, reason: text, new_name: text }).catch((error) => complain(inWords(error)))) byId("secrets-text").focus();
  refresh();
};

onSubmit("invite", async () => {
  const names = byId("invite-names").value.split("\n").filter((name) => name.trim());
  /** @type {[name: string, why: string][]} */
  const refused = [];
  for (const name of names) await carryOut({ action: "invite", name }).catch((error) => refused.push([name, inWords(error)]));
  byId("invite-names").value = refused.map(([name]) => name).join("\n");
  const made = `Made ${counted(names.length - refused.length, "link")}.`;
  if (refused.length) throw new Refusal(`${made} The names that are still in the box were refused. "${refused[0][0]}": ${refused[0][1]}`);
  return made;
});

onSubmit("replay-any", async () => {
  await carryOut({ action: "replay", game: /** @type {GameName} */ ({ stage: byId("replay-stage").value, id: Number(byId("replay-id").value) }) });
  return "It is in the list above.";
});

byId("download").onclick = async () => {
  const zip = await send("organiser/entries.zip", tokenOf("organiser")).then((it) => it.blob()).catch((error) => complain(inWords(error)));
  if (!zip) return;
  const href = URL.createObjectURL(zip);
  element("a", { href, download: "entries.zip" }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60000);
};

byId("leave").onclick = () => {
  keepToken("organiser");
  location.replace(".");
};
