// @ts-check
// Gets Pyodide, the harness and numpy ready for the site.

import { existsSync, readFileSync, readdirSync, writeFileSync } from "node:fs";
import { createRequire } from "node:module";
import { join, posix } from "node:path";

import { pack } from "../pack.js";

/**
 * @typedef {import("../pack.js").Entry} Entry
 * @typedef {import("./site.js").Files} Files
 */

/** Every game imports numpy afresh, which is several times quicker from bytecode. */
const COMPILE = `
import importlib.util, marshal
def compiled(name, source):
    code = compile(source.to_bytes(), name, "exec", dont_inherit=True)
    return importlib.util.MAGIC_NUMBER + bytes(12) + marshal.dumps(code)
compiled`;
/** What only numpy's own developers and type checkers need. */
const NOT_NEEDED = /\/$|\/tests\/|\/f2py\/|\/_examples\/|\.(pyi|pxd|h|c|a)$/;

/** @type {(files: [string, Uint8Array][]) => Promise<Uint8Array>} */
async function packWithFolders(files) {
  /** @type {Entry[]} */
  const folders = [...new Set(files.map(([name]) => posix.dirname(name)))].filter((name) => name !== ".").map((name) => [name, null]);
  return new Uint8Array(await pack([...folders, ...files]));
}

/** @type {(wheel: Files, require: NodeJS.Require) => Promise<Uint8Array>} */
async function compileNumpy(wheel, require) {
  /** @type {typeof import("pyodide")} */
  const { loadPyodide } = require("pyodide");
  const compiled = (await loadPyodide()).runPython(COMPILE);
  const needed = Object.entries(wheel).filter(([name]) => !NOT_NEEDED.test(name));
  return packWithFolders(needed.map(([name, bytes]) => (name.endsWith(".py") ? [`${name}c`, compiled(name, bytes).toJs()] : [name, bytes])));
}

/**
 * `work` has the installed packages. `wheels` has numpy's wheel, unless it is "".
 * @type {(root: string, work: string, wheels: string) => Promise<{ files: Files, licences: Files, version: string }>}
 */
export async function pythonFiles(root, work, wheels) {
  const require = createRequire(join(work, "package.json"));
  const ofPyodide = (/** @type {string} */ name) => readFileSync(join(work, "node_modules/pyodide", name));
  /** @type {typeof import("esbuild")} */
  const { build } = require("esbuild");
  const entryPoints = [join(root, "src/playground/site/python/worker.js")];
  const bundle = await build({ entryPoints, nodePaths: [join(work, "node_modules")], external: ["node:*", "ws"], format: "esm", bundle: true, minifyWhitespace: true, write: false });
  const modules = readdirSync(join(root, "harness/sylver_harness")).filter((name) => name.endsWith(".py"));
  const harness = ["numericalSemigroupLite.py", "sylver_rules.py", ...modules.sort().map((name) => `sylver_harness/${name}`)];
  /** @type {Files} */
  const files = {
    pythonWorker: bundle.outputFiles[0].contents,
    python: ofPyodide("pyodide.asm.wasm"),
    pythonLibrary: ofPyodide("python_stdlib.zip"),
    harness: await packWithFolders(harness.map((name) => [name, readFileSync(join(root, "harness", name))])),
  };
  /** @type {Files} */
  const licences = {};
  if (wheels) {
    /** @type {Files} */
    const wheel = require("fflate").unzipSync(readFileSync(join(wheels, String(readdirSync(wheels).find((name) => name.endsWith(".whl"))))));
    const kept = join(wheels, `compiled-by-${require("pyodide").version}`);
    if (!existsSync(kept)) writeFileSync(kept, await compileNumpy(wheel, require));
    files.numpy = readFileSync(kept);
    licences["LICENSE-numpy.txt"] = Buffer.concat(Object.entries(wheel).flatMap(([name, bytes]) => (name.includes(".dist-info/licenses/") ? [bytes] : [])));
  }
  return { files, licences, version: JSON.parse(String(ofPyodide("pyodide-lock.json"))).info.python };
}
