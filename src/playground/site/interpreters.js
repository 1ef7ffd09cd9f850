// @ts-check
// The page's side of running Python: it fetches Python when a bot first needs it, and has the
// sandboxed frame of box.js start and end each interpreter.

import { download, remembered } from "./download.js";

const BOX_POLICY = "default-src 'none'; script-src 'unsafe-inline' 'wasm-unsafe-eval' blob: data:; worker-src data:";

/** @type {(box: Window, order: object, transfer?: Transferable[]) => Promise<void>} */
function tell(box, order, transfer = []) {
  const { port1, port2 } = new MessageChannel();
  box.postMessage(order, "*", [port2, ...transfer]);
  return new Promise((resolve, reject) => {
    port1.onmessage = ({ data }) => (port1.close(), data === null ? resolve() : reject(new Error(`this browser could not start Python (${data}). Try a newer Chrome or Firefox`)));
  });
}

export class Interpreters {
  lastId = 0;
  /** @type {Set<number>} */
  wanted = new Set();
  /** @type {Window | null} */
  box = null;

  /**
   * @param {import("../web/settings.js").Site} site
   * @param {(text: string) => void} onStatus Is told what is being loaded, and "" when that is over.
   */
  constructor(site, onStatus) {
    this.site = site;
    /** @type {<T>(name: string, load: () => Promise<T>) => () => Promise<T>} */
    const announced = (name, load) => remembered(() => (onStatus(`Loading ${name}. This happens only once.`), load().finally(() => onStatus(""))));
    this.openBox = announced("Python (6 MB)", () => this.makeBox());
    this.addNumpy = announced("numpy", async () => {
      const files = await download(site.files.numpy);
      await tell(await this.openBox(), { order: "addLibrary", name: "numpy", files }, [files]);
    });
  }

  async makeBox() {
    const { files } = this.site;
    const [script, wasm, library, harness, boxScript] = await Promise.all([files.pythonWorker, files.python, files.pythonLibrary, files.harness, files.box].map(download));
    const frame = Object.assign(document.createElement("iframe"), { hidden: true, title: "The sandbox for bots" });
    frame.sandbox.add("allow-scripts");
    frame.srcdoc = `<meta http-equiv="Content-Security-Policy" content="${BOX_POLICY}"><script>${new TextDecoder().decode(boxScript)}</script>`;
    await new Promise((resolve) => document.body.append(Object.assign(frame, { onload: resolve })));
    const box = /** @type {Window} */ (frame.contentWindow);
    await tell(box, { order: "prepare", script, wasm, library, harness }, [script, wasm, library, harness]).catch((error) => {
      frame.remove();
      throw error;
    });
    return (this.box = box);
  }

  /**
   * Starts a fresh interpreter, which then listens on `port`. Gives its id for `end` at once.
   * @type {(port: MessagePort, needsNumpy: boolean) => { id: number, started: Promise<void> }}
   */
  start(port, needsNumpy) {
    const id = ++this.lastId;
    const names = needsNumpy && this.site.files.numpy ? ["numpy"] : [];
    const start = async () => {
      const box = await this.openBox();
      if (names.length) await this.addNumpy();
      if (this.wanted.has(id)) await tell(box, { order: "start", id, names, port }, [port]);
    };
    this.wanted.add(id);
    return { id, started: start() };
  }

  /** @param {number} id */
  end(id) {
    if (this.wanted.delete(id) && this.box) tell(this.box, { order: "end", id });
  }
}
