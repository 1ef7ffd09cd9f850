// @ts-check
// Asks the back end for games, checks and hints, and follows their events.

import { SETTINGS } from "./settings.js";

/**
 * @typedef {{ event: string, [key: string]: any }} JobEvent request.rs lists them.
 * @typedef {(event: JobEvent) => void} Listener
 * @typedef {() => Promise<JobEvent | undefined>} NextEvent It gives nothing if the job has broken off.
 *
 * @typedef {object} Backend
 * @property {(route: string, body: object, signal: AbortSignal) => Promise<NextEvent>} start Throws if the job is refused.
 * @property {(route: "move" | "stop", body: { game: number, move?: string }) => Promise<void>} tell
 * @property {() => Promise<boolean>} hasRubric
 */

/** @type {Backend} */
export const backend = await (SETTINGS.site ? import("../site/backend.js") : import("./server.js"));

const TOO_MANY_JOBS = 429;

/**
 * Hands on each event. The last is an `end`, an `error`, or `lost` if the job broke off.
 * @type {(next: NextEvent, listen: Listener) => Promise<void>}
 */
async function follow(next, listen) {
  for (let event; (event = await next()); ) {
    listen(event);
    if (event.event === "end" || event.event === "error") return;
  }
  listen({ event: "lost", text: "The judge stopped before it had finished." });
}

/**
 * Starts a job that is no game. A refusal is told as `refused`. Gives the job's canceller, after
 * which nothing more is heard of it.
 * @type {(route: string, body: object, listen: Listener) => () => void}
 */
export function startJob(route, body, listen) {
  const job = new AbortController();
  /** @type {Listener} */
  const hear = (event) => job.signal.aborted || listen(event);
  backend.start(route, body, job.signal).then(
    (next) => follow(next, hear),
    (error) => hear({ event: "refused", text: error.message }),
  );
  return () => job.abort();
}

/** The server runs only a few games at once. A game that is started here replaces the last one. */
export class GameSlot {
  /** @type {GameSlot[]} */
  static all = [];
  table = Math.floor(Math.random() * 2 ** 53);
  // One request at a time, or an earlier one could arrive last and end the later.
  queue = Promise.resolve();
  /** @type {AbortController | null} */
  job = null;

  constructor() {
    GameSlot.all.push(this);
  }

  /**
   * A refusal is told as `refused`, and leaves the last game running.
   * @type {(route: string, body: object, listen: Listener) => void}
   */
  start(route, body, listen) {
    const attempt = async () => {
      const job = new AbortController();
      const next = await this.request(route, body, job.signal);
      this.job?.abort();
      this.job = job;
      follow(next, listen).finally(() => this.job === job && (this.job = null));
    };
    this.queue = this.queue.then(attempt).catch((error) => listen({ event: "refused", text: error.message }));
  }

  /**
   * When the server is full, this tab's other game makes way.
   * @type {Backend["start"]}
   */
  async request(route, body, signal) {
    try {
      return await backend.start(route, { ...body, table: this.table }, signal);
    } catch (error) {
      const other = GameSlot.all.find((place) => place !== this && place.job);
      if (Object(error).status !== TOO_MANY_JOBS || !other) throw error;
      [this.table, other.table] = [other.table, this.table];
      return backend.start(route, { ...body, table: this.table }, signal);
    }
  }

  leave() {
    this.job?.abort();
    this.queue = this.queue.then(() => this.job?.abort());
  }
}

// A page that is kept for the Back button would keep its bots too.
addEventListener("pagehide", () => GameSlot.all.forEach((place) => place.leave()));
