// @ts-check
// Runs one job of the judge, which is compiled to WebAssembly. See src/sandbox/browser/bridge.rs.

import { Bot } from "./bot.js";
import { toBase64 } from "../web/bytes.js";
import { runJudge } from "./judge.js";

const LARGEST_FETCHED = 20 << 20;

/** @type {Map<number, Bot>} */
const bots = new Map();
/** @type {import("./pack.js").Entry[]} The files of the next bot to start. */
const files = [];
let isStopped = false;
/** @type {(move: string | null) => void} */
let onMove = () => {};

/** @type {Record<string, (message: any, bytes: Uint8Array) => void>} */
const TOLD = {
  event: ({ event }) => postMessage({ event }),
  file: ({ name, isFolder }, bytes) => files.push([name, isFolder ? null : bytes]),
  start({ id, bot, needsNumpy }) {
    const { port1, port2 } = new MessageChannel();
    bots.set(id, new Bot(port1, { ...bot, files: files.splice(0) }));
    postMessage({ start: id, needsNumpy, port: port2 }, { transfer: [port2] });
  },
  end({ id }) {
    bots.get(id)?.port.close();
    if (bots.delete(id)) postMessage({ end: id });
  },
};

/**
 * Gives a file beside index.html in Base64, or null. Some hosts answer a missing file with a page.
 * @type {(name: string, site: string) => Promise<string | null>}
 */
async function fetchOwn(name, site) {
  const address = new URL(name.split("/").map(encodeURIComponent).join("/"), site);
  if (!address.href.startsWith(site)) return null;
  const response = await fetch(address, { cache: "no-cache", redirect: "manual" });
  if (!response.ok || response.headers.get("Content-Type")?.includes("html")) return null;
  const bytes = new Uint8Array(await response.arrayBuffer());
  if (bytes.length > LARGEST_FETCHED) throw new Error(`${name} is larger than the limit of ${LARGEST_FETCHED >> 20}M`);
  return toBase64(bytes);
}

/** @type {(module: WebAssembly.Module, order: object, site: string) => Promise<void>} */
async function run(module, order, site) {
  /** @type {Record<string, (question: any) => unknown>} */
  const asked = {
    order: () => order,
    move: () => (isStopped ? null : new Promise((resolve) => (onMove = resolve))),
    fetch: ({ name }) => fetchOwn(name, site),
    exchange({ id, line, seconds }) {
      const bot = /** @type {Bot} */ (bots.get(id));
      if (isStopped) bot.stop();
      return bot.exchange(line, seconds);
    },
  };
  try {
    await runJudge(module, (message, bytes) => TOLD[message.kind](message, bytes), (question) => asked[question.kind](question));
    postMessage({ isOver: true });
  } catch (error) {
    postMessage({ event: { event: "error", text: `No result: the judge failed (${error}). That is not your fault. Reload the page, and try again.` } });
  }
}

onmessage = ({ data }) => {
  if (data.order) run(data.module, data.order, data.site);
  else if ("started" in data) bots.get(data.started)?.noteStart(data.failure);
  else if ("move" in data) onMove(data.move);
  else {
    isStopped = true;
    onMove(null);
    bots.forEach((bot) => bot.stop());
  }
};
