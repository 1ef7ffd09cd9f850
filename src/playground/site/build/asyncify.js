// @ts-check
// Rewrites the judge's WebAssembly so that it can wait for a message. See src/sandbox/browser/bridge.rs.

import { spawnSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { join } from "node:path";

/**
 * Asyncify makes a function about three times larger, and slower. It cannot tell where a call through
 * a pointer leads, so it is told of the code that never waits, and never calls anything that does.
 */
const NEVER_WAITS = [
  ..."base64 encoding_rs flate2 jiff minijinja miniz_oxide rawzip regex_lite serde_core serde_json toml toml_parser winnow".split(" "),
  ..."core::fmt core::ptr core::slice::sort alloc::collections::btree::node alloc::raw_vec".split(" "),
  ..."class game record review solver stats submission text verdict".split(" ").map((name) => `sylver_judge::${name}`),
];
const TRAITS_THAT_NEVER_WAIT = ["core..fmt..", "core..clone..", "serde_core.."];
/** A newer Rust spells names in another way. The files are then larger, but this keeps the search fast. */
const SEARCH_IN_NEWER_RUST = "_R*6solver6search*";

/** How Rust spells the functions of a module, and the methods of its types. */
const patternsOf = (/** @type {string} */ path) => [`_ZN${path.replace(/(\w+)(::)?/g, (_, name) => name.length + name)}*`, `_ZN*_$LT$${path.replaceAll("::", "..")}..*`];

/** @type {(work: string, name: string) => Uint8Array<ArrayBuffer>} */
export function asyncified(work, name) {
  const [built, rewritten] = [`${name}.wasm`, `${name}-asyncified.wasm`].map((file) => join(work, file));
  const patterns = [SEARCH_IN_NEWER_RUST, ...NEVER_WAITS.flatMap(patternsOf), ...TRAITS_THAT_NEVER_WAIT.map((path) => `*$u20$as$u20$${path}*`)];
  const passes = ["--asyncify", "--pass-arg=asyncify-imports@judge.ask", `--pass-arg=asyncify-removelist@${patterns.join()}`, "--strip-debug", "--strip-producers"];
  // It warns of each pattern that matches nothing, which is no fault.
  const { status, stderr } = spawnSync(process.execPath, [join(work, "node_modules/binaryen/bin/wasm-opt"), built, "--output", rewritten, ...passes]);
  if (status !== 0) throw new Error(`wasm-opt failed: ${stderr}`);
  return readFileSync(rewritten);
}
