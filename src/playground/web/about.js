// @ts-check
// The parts of the page that describe its rules and its back end.

import { byId, element, field, formById, grouped } from "./dom.js";
import { linkTo } from "./link.js";
import { CAP, CLOCK, SETTINGS } from "./settings.js";

const { rules, site } = SETTINGS;

/** @type {Record<string, string | undefined>} */
const VALUES = {
  cap: grouped(CAP),
  clock: String(CLOCK),
  timeArg: rules.time_arg,
  python: site?.python.replace(/\.\d+$/, ""),
  libraries: site?.files.numpy ? "the standard library and numpy" : "the standard library",
};
/** @type {Record<string, unknown>} */
const CONDITIONS = { site, server: !site, noSandbox: !SETTINGS.runsBots, exampleFits: CAP >= 12, listIsLate: rules.remaining === "finite" };

for (const node of document.querySelectorAll("[data-value]")) node.textContent = VALUES[String(node.getAttribute("data-value"))] ?? "";
for (const node of document.querySelectorAll("[data-if]")) node.toggleAttribute("hidden", !CONDITIONS[String(node.getAttribute("data-if"))]);
if (site) byId("licences").setAttribute("href", site.notice);

for (let number = 1; number <= 12; number++) {
  const className = [1, 2, 3, 6, 7, 11].includes(number) ? "legal" : number === 4 || number === 5 ? "played" : "sum";
  byId("example-board").append(element("span", { className }, number));
}

// The static site takes its rules from its address.
const form = formById("change-rules");
Object.assign(field(form, "cap"), { value: CAP, min: SETTINGS.caps[0], max: SETTINGS.caps[1] });
Object.assign(field(form, "clock"), { value: CLOCK, max: SETTINGS.longestClock });
form.onsubmit = (event) => {
  event.preventDefault();
  history.replaceState(null, "", linkTo({ ...rules, max_move: Number(field(form, "cap").value), clock: Number(field(form, "clock").value) }));
  location.reload();
};
