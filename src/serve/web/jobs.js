// Talking to the server. A job lives for as long as its response is being read.

const TOO_MANY_JOBS = 429;

async function post(route, body, signal) {
  const headers = { "Content-Type": "application/json" };
  const sent = fetch(`/api/${route}${location.search}`, { method: "POST", headers, body: JSON.stringify(body), signal });
  const response = await sent.catch(() => {
    throw new Error("The judge does not answer. Run `sylver-judge serve` again, and open the address that it prints.");
  });
  if (!response.ok) throw Object.assign(new Error((await response.json()).error), { status: response.status });
  return response;
}

/** Hands on each event. The last is an `end`, an `error`, or `lost` if the response broke off. */
async function follow(response, listen) {
  const reader = response.body.pipeThrough(new TextDecoderStream()).getReader();
  let unfinished = "";
  for (let chunk; !(chunk = await reader.read().catch(() => ({ done: true }))).done; ) {
    const lines = (unfinished + chunk.value).split("\n");
    unfinished = lines.pop();
    for (const event of lines.map((line) => JSON.parse(line))) {
      listen(event);
      if (event.event === "end" || event.event === "error") return;
    }
  }
  listen({ event: "lost", text: "The judge stopped before it had finished." });
}

/** A check or a hint. Returns its canceller, after which nothing more is heard of it. */
function startJob(route, body, listen) {
  const job = new AbortController();
  const hear = (event) => job.signal.aborted || listen(event);
  post(route, body, job.signal).then(
    (response) => follow(response, hear),
    (error) => hear({ event: "error", text: error.message }),
  );
  return () => job.abort();
}

/** The server runs only a few games at once. A game that is started here replaces the last one. */
class GameSlot {
  static all = [];
  table = Math.floor(Math.random() * 2 ** 53);
  // One request at a time, or an earlier one could arrive last and end the later.
  queue = Promise.resolve();
  job = null;

  constructor() {
    GameSlot.all.push(this);
  }

  /** A refusal is told as `refused`, and leaves the last game running. */
  start(route, body, listen) {
    const attempt = async () => {
      const job = new AbortController();
      const response = await this.request(route, body, job.signal);
      this.job?.abort();
      this.job = job;
      follow(response, listen).finally(() => this.job === job && (this.job = null));
    };
    this.queue = this.queue.then(attempt).catch((error) => listen({ event: "refused", text: error.message }));
  }

  /** When the server is full, this tab's other game makes way. */
  async request(route, body, signal) {
    try {
      return await post(route, { ...body, table: this.table }, signal);
    } catch (error) {
      const other = GameSlot.all.find((place) => place !== this && place.job);
      if (error.status !== TOO_MANY_JOBS || !other) throw error;
      [this.table, other.table] = [other.table, this.table];
      return post(route, { ...body, table: this.table }, signal);
    }
  }

  leave() {
    this.job?.abort();
    this.queue = this.queue.then(() => this.job?.abort());
  }
}
