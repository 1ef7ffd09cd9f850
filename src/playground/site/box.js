// @ts-check
// The script of the sandboxed frame in which every bot's worker is started.
//
// The frame's policy forbids all requests, and its workers inherit that. A worker that is started
// from a data: address also has an origin of its own, so it shares no storage and no channel with
// the page or with another bot. No bot's code runs in the frame itself.

/** All that a worker starts with. It imports the code that it is sent, and makes one call. */
const BOOT = `onmessage = async ({ data: { code, call, values } }) => {
  onmessage = null;
  try {
    postMessage({ result: await (await import(URL.createObjectURL(new Blob([code], { type: "text/javascript" }))))[call](...values) });
  } catch (error) {
    postMessage({ error: String(error) });
  }
}`;

/** @type {Map<number, Worker>} */
const workers = new Map();
/** @type {Map<string, ArrayBuffer>} */
const libraries = new Map();
/** @type {import("./python/worker.js").Runtime} */
let runtime;
let code = "";

/** @type {(id: number, call: string, values: unknown[], ports?: readonly MessagePort[]) => Promise<any>} */
function callInWorker(id, call, values, ports = []) {
  const worker = new Worker(`data:text/javascript,${encodeURIComponent(BOOT)}`, { type: "module" });
  workers.set(id, worker);
  worker.postMessage({ code, call, values }, [...ports]);
  return new Promise((resolve, reject) => {
    worker.onerror = () => reject(new Error("a worker could not be started"));
    worker.onmessage = ({ data }) => {
      worker.onmessage = null;
      return data.error ? reject(new Error(data.error)) : resolve(data.result);
    };
  });
}

/** @type {Record<string, (order: any) => unknown>} */
const ORDERS = {
  async prepare({ script, wasm, library, harness }) {
    code = new TextDecoder().decode(script);
    runtime = { module: await WebAssembly.compile(wasm), library, harness };
    runtime.snapshot = await callInWorker(0, "makeSnapshot", [runtime]).finally(() => ORDERS.end({ id: 0 }));
  },
  addLibrary: ({ name, files }) => void libraries.set(name, files),
  start: ({ id, names, port }) => callInWorker(id, "serveBot", [runtime, names.map(libraries.get, libraries), port], [port]),
  end({ id }) {
    workers.get(id)?.terminate();
    workers.delete(id);
  },
};

// Each order comes with a port for its answer.
onmessage = async ({ source, data, ports: [answer] }) => {
  if (source !== parent) return;
  try {
    await ORDERS[data.order](data);
    answer.postMessage(null);
  } catch (error) {
    answer.postMessage(error instanceof Error ? error.message : String(error));
  }
};
