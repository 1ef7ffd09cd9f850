// @ts-check
// One bot's interpreter. The worker that runs it stands for the process of the real judge.

import { loadPyodide } from "pyodide";
import { info } from "pyodide/pyodide-lock.json";
import createPyodideModule from "pyodide/pyodide.asm.mjs";

import { unpack } from "../pack.js";
import { limitDisk, limitMemory } from "./limits.js";
import { Output } from "./output.js";
import { Watcher } from "./watcher.js";

/**
 * @typedef {import("pyodide").PyodideAPI & { _module: any }} Pyodide
 * @typedef {import("../pack.js").Entry} Entry
 * @typedef {{ module: WebAssembly.Module, library: ArrayBuffer, harness: ArrayBuffer, snapshot?: Uint8Array }} Runtime
 * @typedef {{ home: string, files: Entry[], cap: number, memory: number, disk: number }} Bot
 */

const HARNESS = "/judge";
/** The worker may not make any request. Pyodide is given its files under this address instead. */
const NOWHERE = "https://python.invalid/";
const ENVIRONMENT = { LANG: "C.UTF-8", USER: "bot", PYTHONUTF8: "1", PYTHONUNBUFFERED: "1", PYTHONDONTWRITEBYTECODE: "1", PYTHONHASHSEED: "1" };

/** @type {(pyodide: Pyodide, folder: string, entries: Entry[]) => void} */
function writeFiles({ FS }, folder, entries) {
  FS.mkdirTree(folder);
  for (const [name, bytes] of entries) {
    if (bytes) FS.writeFile(`${folder}/${name}`, bytes, { canOwn: true });
    else FS.mkdirTree(`${folder}/${name}`);
  }
}

/**
 * Starts from the snapshot if there is one. Pyodide marks these options as private, so run the tests after changing its version.
 * @type {(runtime: Runtime) => Promise<Pyodide>}
 */
async function startPython({ module, library, harness, snapshot }) {
  const realFetch = fetch;
  self.fetch = async () => /** @type {Response} */ ({ ok: true, arrayBuffer: async () => library });
  // The box has compiled the module once for all its workers.
  WebAssembly.instantiateStreaming = async (_, imports) => ({ module, instance: await WebAssembly.instantiate(module, imports) });
  const lockFileContents = JSON.stringify({ info, packages: {} });
  const ofSnapshot = snapshot ? { _loadSnapshot: snapshot } : { _makeSnapshot: true };
  const options = { indexURL: NOWHERE, lockFileContents, createPyodideModule, env: ENVIRONMENT, jsglobals: {}, ...ofSnapshot };
  const pyodide = /** @type {Pyodide} */ (await loadPyodide(options));
  self.fetch = realFetch;
  writeFiles(pyodide, HARNESS, unpack(harness));
  return pyodide;
}

/**
 * Gives the memory of an interpreter that has imported the harness, and has run no bot.
 * @type {(runtime: Runtime) => Promise<Uint8Array>}
 */
export async function makeSnapshot(runtime) {
  const pyodide = await startPython(runtime);
  pyodide.runPython(`import sys; sys.path.insert(0, "${HARNESS}"); import sylver_harness.browser`);
  return pyodide.makeMemorySnapshot();
}

/**
 * The judge first sends the bot, and then one line of the protocol at a time.
 * @type {(runtime: Runtime, libraries: ArrayBuffer[], port: MessagePort) => Promise<void>}
 */
export async function serveBot(runtime, libraries, port) {
  const output = new Output(port);
  const watcher = new Watcher(port, output);
  const pyodide = await startPython(runtime);
  for (const library of libraries) writeFiles(pyodide, pyodide._module.API.sitePackages, unpack(library));
  const write = (/** @type {Uint8Array} */ bytes) => (watcher.takes(bytes) || output.add(bytes), bytes.length);
  pyodide.setStdout({ write });
  pyodide.setStderr({ write });
  pyodide.setStdin({ read: () => 0 });
  watcher.attachTo(pyodide);

  /** @type {(line: string) => string} */
  let serve;
  /** @type {(message: { bot?: Bot, line: string }) => string} */
  const answer = ({ bot, line }) => {
    if (bot) {
      writeFiles(pyodide, bot.home, bot.files);
      limitMemory(bot.memory);
      limitDisk(pyodide.FS, bot.disk);
      serve = pyodide.pyimport("sylver_harness.browser").start(bot.home, bot.cap, watcher.setAlarm);
    }
    return watcher.during(() => serve(line));
  };
  port.onmessage = ({ data }) => {
    let reply;
    try {
      reply = { line: answer(data) };
    } catch (error) {
      const { name, status } = Object(error);
      reply = name === "Exit" || name === "ExitStatus" ? { exited: status } : { died: String(error) };
    }
    output.flush();
    port.postMessage(reply);
  };
}
