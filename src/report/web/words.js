// How a game was lost, in words.

const FORFEITS = {
  illegal_move: "illegal move",
  not_an_integer: "not an integer",
  timeout: "out of time",
  crash: "crash",
  resource_limit: "over a limit",
  load_error: "did not load",
  protocol_error: "garbled answer",
};
const isForfeit = (reason) => reason in FORFEITS;
const counted = (count, noun) => `${grouped(count)} ${noun}${count === 1 ? "" : "s"}`;

/** Where a game was lost, in a few words about its loser. */
function turningPoint({ reason, turning }) {
  const { kind, step, named } = turning;
  if (reason === "load_error") return "Forfeit before the first move: did not load";
  if (kind === "forfeit") return `Forfeit at move ${grouped(step)}: ${FORFEITS[reason]}`;
  if (kind === "mistake") return `Lost at move ${grouped(step)}: named ${named}, where ${betterMove(turning)}`;
  if (kind === "unjudged") return `Lost at move ${grouped(step)} or earlier: ${named} was not judged, and no later move would have helped`;
  if (kind === "opening") return "Lost from the start: no other move would have won against this play";
  if (step === 0) return "Left with only 1 by the opening";
  return `${reason === "named_one" ? "Named 1 at" : "Left with only 1 after"} move ${grouped(step)}`;
}

function betterMove({ better, without_cap }) {
  return `${better ?? "by a theorem, another move"} would have won${without_cap ? " in the game without a cap" : ""}`;
}
