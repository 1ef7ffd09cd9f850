// The linter and its rules are installed under target/ci, so they are looked for there.
import { createRequire } from "node:module";

const require = createRequire(new URL("../target/ci/js/", import.meta.url));
const { browser, node } = require("globals");

export default [
  require("@eslint/js").configs.recommended,
  { languageOptions: { globals: browser } },
  { files: ["**/report/web/names.js", "**/results.js"], languageOptions: { sourceType: "script" } },
  { files: ["**/site/build/*.js"], languageOptions: { globals: node } },
];
