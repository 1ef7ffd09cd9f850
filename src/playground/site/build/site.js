// @ts-check
// The last step of ../../build.sh: puts the page, the judge and Python together in the site's folder.

import { createHash } from "node:crypto";
import { mkdirSync, readFileSync, readdirSync, rmSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { fileURLToPath } from "node:url";
import { gzipSync } from "node:zlib";

import { runJudge } from "../judge.js";
import { asyncified } from "./asyncify.js";
import { pythonFiles } from "./python.js";

/** @typedef {Record<string, Uint8Array>} Files */

const [work, site, wheels] = process.argv.slice(2);
const root = fileURLToPath(new URL("../../../..", import.meta.url));
const read = (/** @type {string} */ path) => readFileSync(join(root, path));
/** A browser may keep an older build's files, so each build has a folder that is named by their hash. */
const BUILD_FOLDER = /^playground-[0-9a-f]{12}$/;

/** @type {(folder: string) => Files} */
function scriptsAndStyles(folder) {
  const names = readdirSync(join(root, "src/playground", folder)).filter((name) => /\.(js|css)$/.test(name));
  return Object.fromEntries(names.sort().map((name) => [`${folder}/${name}`, read(`src/playground/${folder}/${name}`)]));
}

/** @type {(judge: Uint8Array<ArrayBuffer>) => Promise<object>} */
async function askForSettings(judge) {
  let settings = {};
  const order = { route: "settings", body: {}, rules: {}, python: "", seed: 0, id: 0 };
  await runJudge(await WebAssembly.compile(judge), ({ event }) => (settings = event), () => order);
  if (!("rules" in settings)) throw new Error(`the judge does not run: ${JSON.stringify(settings)}`);
  return settings;
}

/** The frame of box.js inherits this policy, so it must allow what the frame's own does. */
function policy(/** @type {Uint8Array} */ box) {
  const scripts = `'self' 'wasm-unsafe-eval' blob: 'sha256-${createHash("sha256").update(box).digest("base64")}'`;
  return `default-src 'none'; script-src ${scripts}; worker-src 'self' data: blob:; style-src 'self' 'unsafe-inline'; connect-src 'self'; img-src data:; base-uri 'none'; form-action 'none'`;
}

const python = await pythonFiles(root, work, wheels);
const [smallJudge, fullJudge] = ["small", "full"].map((name) => asyncified(work, name));
/** @type {Files} */
const downloads = { smallJudge, fullJudge, box: read("src/playground/site/box.js"), ...python.files };
/** @type {Files} */
const files = {
  ...scriptsAndStyles("web"),
  ...scriptsAndStyles("site"),
  "web/board.js": read("src/report/web/board.js"),
  "web/style.css": read("src/report/web/style.css"),
  "web/vendor.min.js": read("src/playground/vendor/vendor.min.js"),
  // They do not end in .gz, which some servers would unpack on the way.
  ...Object.fromEntries(Object.entries(downloads).map(([name, bytes]) => [`data/${name}.bin`, gzipSync(bytes)])),
  "NOTICE.txt": read("src/playground/site/NOTICE.txt"),
  "LICENSE.txt": read("LICENSE"),
  "LICENSE-editor.txt": read("src/playground/vendor/LICENSE"),
  ...python.licences,
};
const folder = `playground-${Object.values(files).reduce((hash, bytes) => hash.update(bytes), createHash("sha256")).digest("hex").slice(0, 12)}`;
const addresses = Object.fromEntries(Object.keys(downloads).map((name) => [name, `${folder}/data/${name}.bin`]));
const settings = { ...(await askForSettings(smallJudge)), site: { files: addresses, python: python.version, notice: `${folder}/NOTICE.txt` } };
const page = String(read("src/playground/web/index.html"))
  .replaceAll('"web/', `"${folder}/web/`)
  .replace("<title>", `<meta http-equiv="Content-Security-Policy" content="${policy(downloads.box)}">\n<title>`)
  .replace("{{ settings }}", () => JSON.stringify(settings).replaceAll("<", "\\u003c"));

for (const [name, bytes] of Object.entries(files)) {
  mkdirSync(dirname(join(site, folder, name)), { recursive: true });
  writeFileSync(join(site, folder, name), bytes);
}
writeFileSync(join(site, "index.html"), page);
for (const old of readdirSync(site).filter((name) => BUILD_FOLDER.test(name) && name !== folder)) rmSync(join(site, old), { recursive: true });
