// @ts-check
// An entrant's own page: joining, uploading, their versions and practice.

/** @import { Me, Practice, Standing, Summary, Version } from "./api.js" */
/** @import { View } from "./main.js" */
import { Refusal, address, ask, keepToken, linkWith, tokenOf } from "./api.js";
import { listGames, showRating } from "./bot.js";
import { byId, complain, confirm, counted, element, grouped, inWords, inside, linkTo, onSubmit, quiet, refresh, show, signed, when } from "./dom.js";

const VERSIONS_SHOWN = 5;
let showsAllVersions = false;
let [uploadSize, isPaused] = [Infinity, false];
/** @type {Map<string, string>} The logs of old versions that have been asked for, by receipt. */
const oldLogs = new Map();
/** @type {string | undefined} The receipt of the upload whose check the form waits for. */
let awaited;

/** @param {Version} version */
function outcomeOf({ status, is_playing }) {
  if (status === "accepted") return is_playing ? ["plays now", "good"] : ["accepted", ""];
  return status === "rejected" ? ["rejected", "bad"] : ["not checked yet", ""];
}

/** @param {Version} version */
function detailsOf({ status, receipt, same_as, goes_back_to, note, wins = 0, losses = 0, forfeits, elo, why, log }) {
  const text = (/** @type {string | null | undefined} */ words) => (words ? [element("p", {}, words)] : []);
  if (status === "accepted") {
    const record = `Won ${grouped(wins)} and lost ${grouped(losses)}, for a rating of ${signed(elo ?? 0)}.`;
    if (same_as) return [...text(`It is the same program as version ${same_as}, so it shares that rating.`), ...text(note)];
    const again = goes_back_to && `It is the same program as version ${goes_back_to}. It starts with the rating of the version that it replaces, and new games will change that rating.`;
    const link = element("a", { href: linkTo({ me: 1, only: "forfeits", at: "my-games" }) }, "See why");
    const warning = forfeits ? [element("p", { className: "bad" }, `It has forfeited ${counted(forfeits, "game")}, for example by crashing or running out of time. `, link)] : [];
    return [...text(wins + losses ? record : ""), ...warning, ...text(again || ""), ...text(note)];
  }
  const shown = log ?? oldLogs.get(receipt);
  if (status === "rejected" && shown === undefined) return [...text(why), element("button", { value: receipt }, "Show its log")];
  return [...text(why), ...(shown ? [element("pre", { tabIndex: 0 }, shown)] : [])];
}

/** @param {Version} version */
function versionRow(version) {
  const [outcome, tone] = outcomeOf(version);
  const heading = element("p", {}, element("b", {}, `Version ${version.version}`), ` ${version.file} `, element("span", { className: `tag ${tone}` }, outcome));
  return element("li", {}, heading, ...detailsOf(version), quiet(`Received ${when(version.at)}. Receipt ${version.receipt}, SHA-256 ${version.sha256.slice(0, 12)}…`));
}

/** @param {Version[]} versions */
function showVersions(versions) {
  // The version that plays is shown, however many have been rejected since.
  const shown = versions.filter(({ is_playing }, index) => showsAllVersions || is_playing || index >= versions.length - VERSIONS_SHOWN);
  show(byId("versions"), ...(shown.length ? shown.toReversed().map(versionRow) : [element("li", { className: "quiet" }, "You have uploaded nothing yet.")]));
  byId("all-versions").hidden = shown.length === versions.length;
  const checked = versions.find(({ receipt, status }) => receipt === awaited && status !== "checking");
  if (!checked) return;
  const playing = versions.find(({ is_playing }) => is_playing);
  const rejected = `Version ${checked.version} was rejected, and the reason is below.${playing ? ` Version ${playing.version} plays on.` : ""}`;
  const [textContent, tone] = checked.status === "accepted" ? [`Version ${checked.version} was accepted.`, "good"] : [rejected, "bad"];
  Object.assign(inside(byId("upload"), ".answer"), { textContent, className: `answer ${tone}` });
  awaited = undefined;
}

/** @param {Practice} practice */
function practiceRow({ rival, version, games, wins }) {
  const score = games.length ? `won ${wins} of ${games.length} games.` : "waiting to be played.";
  const links = games.map((game, index) => element("a", { href: linkTo({ game, stage: "practice" }) }, `Game ${index + 1}`));
  return element("li", {}, element("p", {}, `Version ${version} against ${rival}: ${score}`), element("p", { className: "links" }, ...links));
}

/** @param {NonNullable<Summary["final"]>[0]} [result] */
function showFinal(result) {
  byId("my-final").hidden = !result;
  if (!result) return;
  const { rank, bot, points, wins, losses } = result;
  show(byId("my-final-result"), element("b", {}, `Place ${rank} in the final, with ${counted(points, "point")}.`), ` Your bot won ${counted(wins, "game")} and lost ${grouped(losses)}.`);
  byId("my-final-games").setAttribute("href", `final/index.html${linkTo({ bot })}`);
}

/** @param {string[]} rivals */
function offerRivals(rivals) {
  const [select, chosen] = [byId("practice-rival"), byId("practice-rival").value];
  show(select, ...rivals.map((name) => element("option", { value: name }, name)));
  if (rivals.includes(chosen)) select.value = chosen;
}

/** @type {View} */
export async function me(route, summary) {
  const token = tokenOf("entrant");
  const showCards = () => ([byId("signed-in").hidden, byId("signed-out").hidden, byId("join").hidden] = [!token, Boolean(token), !summary.has_join_code]);
  if (!token) return showCards;
  /** @type {[Me, { standings: Standing[] }]} */
  const [own, { standings }] = await Promise.all([ask("me", token), ask("standings")]);
  const showGames = await listGames(byId("my-games"), own.name, { me: "1" }, route);
  return () => {
    showCards();
    [uploadSize, isPaused] = [summary.upload_size, summary.is_paused];
    show(byId("my-name"), own.name);
    Object.assign(byId("disqualified"), { hidden: !own.disqualified, textContent: `You have been disqualified. ${own.disqualified}` });
    const isOpen = ["not_open", "open"].includes(summary.phase) && !own.disqualified;
    byId("upload").hidden = byId("practice").hidden = !isOpen;
    byId("practice-card").hidden = !isOpen && !own.practices.length;
    show(byId("uploads-left"), `You have ${counted(own.uploads_left, "upload")} left. Each one that you use comes back after 24 hours.`);
    show(byId("my-link"), linkWith(token));
    show(byId("curl"), `curl --fail-with-body -H "Authorization: Bearer ${token}" -F file=@bot.py "${address}api/submissions?wait"`);
    showVersions(own.versions);
    showRating(byId("my-rating"), own);
    offerRivals([...summary.built_ins, ...standings.map(({ bot }) => bot).filter((bot) => bot !== own.name).sort()]);
    show(byId("practices-left"), `You have ${own.practices_left} left, and each comes back after 24 hours. Only you and the organiser see these games.`);
    show(byId("practices"), ...own.practices.map(practiceRow));
    showFinal(summary.final?.find(({ bot }) => bot === own.name));
    showGames();
  };
}

onSubmit("join", async () => {
  const { token } = await ask("join", undefined, { code: byId("join-code").value, name: byId("join-name").value });
  keepToken("entrant", token);
  // There is no other way back in, so the link is shown at once.
  byId("access").setAttribute("open", "");
  return "";
});

onSubmit("upload", async () => {
  const [file, form] = [/** @type {FileList} */ (byId("file").files)[0], new FormData()];
  if (file.size > uploadSize) throw new Refusal(`That file has ${grouped(file.size)} bytes, and the limit is ${grouped(uploadSize)}. Leave out what the bot does not need, such as a notebook's outputs.`);
  form.append("file", file);
  /** @type {Version} */
  const { version, receipt, is_new } = await ask("submissions", tokenOf("entrant"), form);
  // A browser will not read a chosen file again once it has been edited.
  byId("file").value = "";
  if (!is_new) return `You have already uploaded that file as version ${version}, so nothing has changed.`;
  awaited = receipt;
  return `Version ${version} is stored, with the receipt ${receipt}. ${isPaused ? "It will be checked when the pause is over." : "It is being checked."}`;
});

onSubmit("practice", async () => {
  await ask("practice", tokenOf("entrant"), { rival: byId("practice-rival").value });
  return "The match is waiting to be played. Its result will appear below.";
});

byId("open-final").onsubmit = (event) => {
  event.preventDefault();
  location.hash = linkTo({ game: byId("final-game").value, stage: "final" });
};

byId("all-versions").onclick = () => {
  showsAllVersions = true;
  refresh();
};

byId("versions").onclick = ({ target }) => {
  if (!(target instanceof HTMLButtonElement)) return;
  const keep = (/** @type {Version} */ { log }) => oldLogs.set(target.value, log ?? "");
  ask(`submissions/${target.value}`, tokenOf("entrant")).then(keep).then(refresh, (error) => complain(inWords(error)));
};

byId("sign-out").onclick = async () => {
  if ((await confirm("You will need your link to sign in again. Have you saved it?", "Sign out")) === null) return;
  keepToken("entrant");
  location.reload();
};
