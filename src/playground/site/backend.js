// @ts-check
// The static site's back end. Each job gets a worker with the judge in it, so the page never waits.

import { byId, say } from "../web/dom.js";
import { SETTINGS } from "../web/settings.js";
import { download, remembered } from "./download.js";
import { Interpreters } from "./interpreters.js";

/** @typedef {import("../web/jobs.js").JobEvent} JobEvent */

const site = /** @type {import("../web/settings.js").Site} */ (SETTINGS.site);
const interpreters = new Interpreters(site, (text) => say(byId("loading"), text));
const [smallJudge, fullJudge] = [site.files.smallJudge, site.files.fullJudge].map((name) => remembered(async () => WebAssembly.compile(await download(name))));

/** @type {Map<number, Worker>} */
const workers = new Map();
let lastId = 0;

const randomSeed = () => Number(crypto.getRandomValues(new BigUint64Array(1))[0] >> 11n);

/**
 * Starts the job's worker, and the interpreters that it asks for. All of them end with the job.
 * @type {(module: WebAssembly.Module, order: object, signal: AbortSignal) => ReadableStream<JobEvent>}
 */
function launch(module, order, signal) {
  const id = ++lastId;
  const worker = new Worker(new URL("judge-worker.js", import.meta.url), { type: "module" });
  /** @type {Map<number, number>} The id of each of its bots' interpreters. */
  const bots = new Map();
  workers.set(id, worker);
  worker.postMessage({ module, order: { ...order, id }, site: new URL(".", location.href).href });
  return new ReadableStream({
    start(events) {
      /** @type {(last?: JobEvent) => void} */
      const end = (last) => {
        if (!workers.delete(id)) return;
        worker.terminate();
        bots.forEach((bot) => interpreters.end(bot));
        if (last) events.enqueue(last);
        events.close();
      };
      signal.addEventListener("abort", () => end());
      worker.onerror = () => end({ event: "error", text: "The judge could not be loaded from this site. Check your connection, and reload the page." });
      worker.onmessage = ({ data }) => {
        if (!workers.has(id)) return;
        if (data.isOver || ["end", "error", "refused"].includes(data.event?.event)) return end(data.event);
        if (data.event) return events.enqueue(data.event);
        if ("end" in data) return interpreters.end(bots.get(data.end) ?? 0), bots.delete(data.end);
        const bot = interpreters.start(data.port, data.needsNumpy);
        bots.set(data.start, bot.id);
        bot.started.then(() => null, (error) => error.message).then((failure) => worker.postMessage({ started: data.start, failure }));
      };
    },
  });
}

/** @type {import("../web/jobs.js").Backend["start"]} */
export async function start(route, body, signal) {
  const isSmall = route === "hint" || (route === "game" && !("source" in body || "files" in body));
  const module = await (isSmall ? smallJudge : fullJudge)().catch((error) => {
    throw new Error(error instanceof WebAssembly.CompileError ? "This browser is too old to run the judge. Use one from 2024 or later." : `${error.message}.`);
  });
  signal.throwIfAborted();
  const events = launch(module, { route, body, rules: SETTINGS.rules, python: site.python, seed: randomSeed() }, signal).getReader();
  const { value: first } = await events.read();
  if (first?.event !== "accepted") throw new Error(first?.text);
  return async () => (await events.read()).value;
}

/** @type {import("../web/jobs.js").Backend["tell"]} */
export async function tell(route, { game, move }) {
  const worker = workers.get(game);
  if (!worker && route === "move") throw new Error("That game is over. Start a new one.");
  worker?.postMessage(route === "move" ? { move } : { stop: true });
}

/** @type {import("../web/jobs.js").Backend["hasRubric"]} */
export async function hasRubric() {
  const response = await fetch("rubric.toml", { method: "HEAD", cache: "no-cache" }).catch(() => null);
  // Some hosts answer a missing file with a page.
  return Boolean(response?.ok && !response.headers.get("Content-Type")?.includes("html"));
}
