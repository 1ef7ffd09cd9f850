// Talking to the server. A job lives for as long as its response is being read.
"use strict";

async function post(route, body, signal) {
  const headers = { "Content-Type": "application/json" };
  const sent = fetch(`/api/${route}${location.search}`, { method: "POST", headers, body: JSON.stringify(body), signal });
  const response = await sent.catch(() => {
    throw new Error("The judge does not answer. Is `sylver-judge serve` still running?");
  });
  if (!response.ok) throw new Error((await response.json()).error);
  return response;
}

/** Calls the handler named by each event, and `error` if the job fails. Returns its canceller. */
function startJob(route, body, handlers) {
  const controller = new AbortController();
  const follow = async () => {
    const response = await post(route, body, controller.signal);
    const reader = response.body.pipeThrough(new TextDecoderStream()).getReader();
    let unfinished = "";
    for (let chunk; !(chunk = await reader.read().catch(() => ({ done: true }))).done; ) {
      const lines = (unfinished + chunk.value).split("\n");
      unfinished = lines.pop();
      for (const event of lines.map((line) => JSON.parse(line))) {
        if (controller.signal.aborted) return;
        handlers[event.event](event);
        if (event.event === "end" || event.event === "error") return;
      }
    }
    throw new Error("The judge stopped before it had finished.");
  };
  follow().catch((error) => controller.signal.aborted || handlers.error({ text: error.message }));
  return () => controller.abort();
}
