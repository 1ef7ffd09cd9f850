// @ts-check
// What it shows that one of the check's games has been played again.

import { cut, listOf } from "./dom.js";
import { hasSameFiles } from "./version.js";

/**
 * @typedef {import("./version.js").Version} Version
 * @typedef {{ status: string, position?: number[], time?: number, version: Version }} Found How the check first went.
 */

const CHANCE = "So the problem depends on timing, or on randomness that the seed does not control, such as random.Random() or os.urandom.";

/**
 * `check.evidence` is what the judge found when it played both versions several more times.
 * @type {(found: Found, version: Version, check: Record<string, any>, moves: number[]) => import("./dom.js").Words}
 */
export function verdictOnRepeat(found, version, check, moves) {
  const isSameBot = hasSameFiles(found.version, version);
  const wasFine = found.status === "pass";
  if (check.evidence === "fails_sometimes") return [`Not fixed: it passed at first, but then went wrong in this game. ${CHANCE}`, "bad"];
  if (check.status === "fail") return [wasFine ? "It now fails this check." : isSameBot ? "It fails again." : "Not fixed: it still fails this check.", "bad"];
  if (check.status === "warn") return [`${isSameBot || wasFine ? "A warning" : "Not fixed yet"}: ${check.detail}.`, "warn"];
  if (wasFine) return ["It passes this check, which asks only that it plays to the end.", "good"];
  if (found.version.rules !== version.rules) return ["It passes under these rules, but it failed under others. So the fault may remain.", "warn"];
  if (isSameBot || check.evidence === "same_code") return [`It passed this time, with the same code${isSameBot ? "" : " apart from comments and spacing"}. ${CHANCE}`, "warn"];
  if (check.evidence === "chance") return [`It passed, but so does the old code sometimes. ${CHANCE} The fault may remain.`, "warn"];
  const position = found.position ?? [];
  if (position.some((move, index) => moves[index] !== move)) return [`It passes, but the game went another way, and never reached ${listOf(position)}. So the fault may remain.`, "warn"];
  const passes = found.version.name === version.name && check.evidence === "fixed" ? "Fixed: it now passes" : `${cut(version.name, 40)} passes`;
  return [`${passes} this check. Run the check again for the rest.`, "good"];
}
