// `check`: its progress, each problem once, and the way to play any of its games again.

const TONES = { pass: "good", warn: "warn", fail: "bad" };

/** The last run: the `version` that it is of, its `checks` so far, and its `status` in words. */
let checking = null;
let cancelCheck = null;

function drawCheck() {
  say(byId("check"), cancelCheck ? "Cancel" : "Run check");
  byId("progress").hidden = !cancelCheck;
  if (!checking) return say(byId("check-status"), "The check plays your bot through the games in which bots tend to break.");
  const { version, checks, status } = checking;
  const change = changeSince(version);
  const old = cancelCheck ? `${change} since this check began. ${status[0]}` : `${change} since this check. Run it again, or repeat one game.`;
  say(byId("check-status"), ...(change ? [old] : status));
  byId("checking").classList.toggle("is-old", Boolean(change));
  byId("all-checks").hidden = !checks.length;
  say(byId("all-checks").firstChild, `All games (${checks.length})${change ? ", as they went before the change" : ""}`);
}
draft.watchers.push(drawCheck);

function checkHeading({ name, status, seed, position }, version, className) {
  const plan = { route: "repeat", request: { check: name, seed }, found: { status, position, version } };
  const title = element("span", {}, element("b", { className: `status ${TONES[status]}` }, status), ` ${name}`);
  const button = element("button", { className, ariaLabel: `Repeat: ${name}`, onclick: () => watch(plan) }, "Repeat");
  return element("div", { className: "toolbar" }, title, button);
}

function showCheck(check, version) {
  const isNewProblem = check.status !== "pass" && !check.same_as;
  const brief = element("span", { className: "quiet" }, isNewProblem ? "See above" : check.detail);
  byId("checks").append(element("li", {}, checkHeading(check, version, ""), brief));
  if (!isNewProblem) return;
  if (!byId("problems").firstChild) markFault(check.traceback, version);
  const position = element("p", { className: "quiet" }, check.position?.length ? `The moves so far: ${listOf(check.position)}` : "Before any move");
  const account = [...faultView(check.detail, check.traceback, version), ...outputView("It", check.output), ...commandsView(check)];
  byId("problems").append(element("li", {}, checkHeading(check, version, "primary"), position, ...account));
}

function showChecking(run) {
  byId("problems").replaceChildren();
  byId("checks").replaceChildren();
  run.checks.forEach((check) => showCheck(check, run.version));
  checking = run;
}

function endCheck(...status) {
  cancelCheck?.();
  cancelCheck = null;
  checking.status = status;
  store("check", checking);
  drawCheck();
}

function hearCheck(event) {
  if (event.event === "progress") {
    Object.assign(byId("progress"), { max: event.of, value: event.done });
    checking.status = [`Check ${event.done + 1} of ${event.of}: ${event.name}`];
  } else if (event.event === "check") {
    checking.checks.push(event);
    showCheck(event, checking.version);
  } else {
    const hasWarnings = checking.checks.some((check) => check.status === "warn");
    endCheck(event.text, !event.passed ? "bad" : hasWarnings ? "warn" : "good");
  }
  drawCheck();
}

function runCheck() {
  const { source, file } = currentVersion();
  cancelCheck?.();
  complain();
  noteRun("check");
  editor.mark(null);
  showChecking({ version: currentVersion(), checks: [], status: ["Starting…"] });
  byId("progress").value = 0;
  cancelCheck = startJob("check", { source, file }, hearCheck);
  drawCheck();
}

/** Shows the stored check, if there is one. */
function startChecking() {
  const resume = (run) => {
    showChecking(run);
    drawCheck();
    if (changeSince(run.version)) editor.mark(null);
  };
  if (restore("check", resume)) return;
  showChecking({ checks: [] });
  checking = null;
  drawCheck();
}

byId("check").onclick = ({ detail }) => detail < 2 && (cancelCheck ? endCheck("Cancelled before the end.") : runCheck());
addEventListener("pagehide", () => cancelCheck && endCheck("The check was cut short when the page was left. Run it again."));
