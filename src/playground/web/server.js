// @ts-check
// The back end of `sylver-judge serve`. A job lives for as long as its response is being read.

import { SETTINGS } from "./settings.js";

/** @type {(route: string, body: object, signal?: AbortSignal) => Promise<Response>} */
async function post(route, body, signal) {
  const headers = { "Content-Type": "application/json" };
  const sent = fetch(`/api/${route}${location.search}`, { method: "POST", headers, body: JSON.stringify(body), signal });
  const response = await sent.catch(() => {
    throw new Error("The judge does not answer. Run `sylver-judge serve` again, and open the address that it prints.");
  });
  if (!response.ok) throw Object.assign(new Error((await response.json()).error), { status: response.status });
  return response;
}

/** @type {import("./jobs.js").Backend["start"]} */
export async function start(route, body, signal) {
  const reader = (await post(route, body, signal)).body?.pipeThrough(new TextDecoderStream()).getReader();
  /** The last one is unfinished. */
  let lines = [""];
  return async () => {
    while (lines.length === 1) {
      const chunk = await reader?.read().catch(() => null);
      if (!chunk || chunk.done) return undefined;
      const [first, ...rest] = chunk.value.split("\n");
      lines = [lines[0] + first, ...rest];
    }
    return JSON.parse(String(lines.shift()));
  };
}

/** @type {import("./jobs.js").Backend["tell"]} */
export async function tell(route, body) {
  await post(route, body).catch((error) => {
    // A game that has just ended needs no stopping.
    if (route !== "stop" || error.status !== 404) throw error;
  });
}

export const hasRubric = async () => Boolean(SETTINGS.hasRubric);
