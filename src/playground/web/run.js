// @ts-check
// A long job on the visitor's bot: its button, its progress, and its result, which outlasts a reload.

import { byId, complain, say } from "./dom.js";
import { changeSince, currentVersion, watchers } from "./draft.js";
import { startJob } from "./jobs.js";
import { faultView } from "./logs.js";
import { locateIn, markFault } from "./places.js";
import { restore, store } from "./storage.js";
import { asRequest, liftVersion } from "./version.js";

/**
 * @typedef {import("./dom.js").Words} Words
 * @typedef {import("./jobs.js").JobEvent} JobEvent
 * @typedef {import("./version.js").Version} Version
 * @typedef {{ version: Version, status: Words, traceback?: string, [found: string]: any }} Result
 *
 * @typedef {object} Kind
 * @property {string} route It is also the id of the button, and the key in storage.
 * @property {string} noun As in "this check".
 * @property {string} about What the status says before the first run.
 * @property {() => object} empty What a result holds before anything has been found.
 * @property {(result: Result | null) => void} show Draws a whole result.
 * @property {(event: JobEvent, result: Result) => Words} hear Adds an event to the result, and gives the status after it.
 */

/** @type {Words} */
const CANCELLED = ["Cancelled before the end."];

/** Gives the bot's part of a request, or says why there is none. */
export function requestOrComplaint(/** @type {Version} */ version) {
  const request = asRequest(version);
  complain(request ? "" : "Some of the bot's files were too large for the browser to keep. Open the bot again.");
  return request;
}

export class Run {
  /** @type {Result | null} */
  result = null;
  /** @type {(() => void) | null} */
  cancelJob = null;
  /** Whether a job has been asked for, and has told nothing yet. The last result stays until it does. */
  isStarting = false;

  /**
   * @param {Kind} kind
   * @param {() => void} onClick Calls `start`.
   */
  constructor(kind, onClick) {
    this.kind = kind;
    this.button = byId(kind.route);
    this.label = this.button.textContent;
    this.progress = /** @type {HTMLProgressElement} */ (byId(`${kind.route}-progress`));
    this.button.onclick = ({ detail }) => detail < 2 && (this.cancelJob ? this.cancel() : onClick());
    watchers.push(() => this.draw());
    addEventListener("pagehide", () => this.cancelJob && this.cancel(this.cutShort));
  }

  /** @type {Words} */
  get cutShort() {
    return [`The ${this.kind.noun} was cut short when the page was left. Run it again.`];
  }

  restore() {
    const resume = (/** @type {Result} */ stored) => this.show({ ...stored, version: liftVersion(stored.version) });
    if (!restore(this.kind.route, resume)) this.show(null);
  }

  /** @param {Result | null} result */
  show(result) {
    this.result = result;
    this.kind.show(result);
    this.drawFailure();
    this.draw();
  }

  draw() {
    const { result, kind } = this;
    const change = result && changeSince(result.version);
    say(this.button, this.cancelJob ? "Cancel" : this.label);
    this.progress.hidden = !this.cancelJob;
    this.button.closest("section")?.classList.toggle("is-old", Boolean(change));
    /** @type {Words} */
    const old = [this.cancelJob ? `${change} since this ${kind.noun} began. ${result?.status[0]}` : `${change} since this ${kind.noun}. Run it again.`];
    /** @type {Words} */
    const words = this.isStarting ? ["Starting…"] : !result ? [kind.about] : change ? old : result.status;
    say(byId(`${kind.route}-status`), ...words);
  }

  drawFailure() {
    const { result } = this;
    byId(`${this.kind.route}-failure`).replaceChildren(...(result?.traceback ? faultView("", result.traceback, locateIn(result.version)) : []));
  }

  /** @param {object} request All but the bot. */
  start(request = {}) {
    const version = currentVersion();
    const bot = requestOrComplaint(version);
    if (!bot) return;
    this.cancelJob?.();
    this.isStarting = true;
    this.progress.removeAttribute("value");
    /** @type {Result} */
    const result = { version, status: [""], ...this.kind.empty() };
    this.cancelJob = startJob(this.kind.route, { ...request, ...bot }, (event) => this.hear(event, result));
    this.draw();
  }

  /** @type {(event: JobEvent, result: Result) => void} */
  hear(event, result) {
    if (event.event === "refused" || (event.event === "error" && this.isStarting && !event.detail)) {
      complain(event.text);
      return this.cancel();
    }
    if (this.isStarting) {
      this.isStarting = false;
      this.show(result);
    }
    if (event.event === "lost" || event.event === "error") {
      result.traceback = event.detail;
      this.drawFailure();
      if (event.detail) markFault(event.detail, result.version);
      // A reload breaks the job off before the page hears that it is being left. An error is not
      // stored, since its cause may be gone after a reload.
      this.cancel([event.text, "warn"], event.event === "lost" ? this.cutShort : null);
    } else {
      if (event.of) Object.assign(this.progress, { max: event.of, value: event.done });
      result.status = this.kind.hear(event, result);
      if (event.event === "end") this.cancel(result.status);
      else this.draw();
    }
  }

  /** @type {(status?: Words, storedStatus?: Words | null) => void} */
  cancel(status = CANCELLED, storedStatus = status) {
    this.cancelJob?.();
    const result = this.isStarting ? null : this.result;
    if (result) result.status = status;
    if (result && storedStatus) store(this.kind.route, { ...result, status: storedStatus });
    Object.assign(this, { cancelJob: null, isStarting: false });
    this.draw();
  }
}
