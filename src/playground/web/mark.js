// @ts-check
// The practice mark, where the playground has a rubric.

import { byId, element } from "./dom.js";
import { backend } from "./jobs.js";
import { speedNote } from "./logs.js";
import { Run } from "./run.js";

/**
 * The page that `grade` writes, in a frame that runs no script.
 * @param {string} srcdoc
 */
function feedbackView(srcdoc) {
  const frame = element("iframe", { title: "Your feedback" });
  frame.sandbox.add("allow-same-origin", "allow-popups", "allow-popups-to-escape-sandbox");
  frame.onload = () => {
    const page = /** @type {Document} */ (frame.contentDocument);
    for (const link of page.links) link.target = "_blank";
    new ResizeObserver(() => requestAnimationFrame(() => (frame.style.height = `${page.documentElement.offsetHeight + 4}px`))).observe(page.documentElement);
  };
  return Object.assign(frame, { srcdoc });
}

/** @type {import("./run.js").Kind} */
const KIND = {
  route: "mark",
  noun: "marking",
  about: "This marks your bot by your teacher's rubric, on tests like the real ones. It can take a few minutes, and does not hand in your work.",
  empty: () => ({}),
  show(result) {
    const notes = (result?.notes ?? []).map((/** @type {string} */ text) => element("p", { className: "warn" }, text));
    byId("feedback").hidden = !result?.html;
    byId("feedback-page").replaceChildren(...(result?.html ? [...notes, ...speedNote(), feedbackView(result.html)] : []));
  },
  hear({ event, done, of, score, max, notes, html }, result) {
    if (event === "progress") return [`Test ${Math.min(done + 1, of)} of at most ${of}.`];
    KIND.show(Object.assign(result, { notes, html }));
    return [`Practice mark: ${score.toFixed(2)} of ${Number(max.toFixed(2))}${max < 99.9 ? ", without the part that your teacher marks" : ""}. The real tests use other random positions, so your real mark may differ by several points.`];
  },
};

const marking = new Run(KIND, () => marking.start({ address: location.href.split("#")[0] }));

export async function startMarking() {
  marking.restore();
  byId("marking").hidden = !(await backend.hasRubric());
}
