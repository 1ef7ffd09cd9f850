// @ts-check
// Finds the bots that an address means. It may hold their keys, or their names as people type them.
/* exported botsNamed, readMatchName, withoutAccents */

/** @typedef {{key: string, name: string, unversioned?: NamedBot}} NamedBot */

/** @param {string} text */
function withoutAccents(text) {
  return text.normalize("NFD").replace(/\p{M}/gu, "").toLowerCase();
}

/**
 * Drops what people type in different ways: capitals, accents, a built-in's @, and the sign between words.
 * @param {string} name
 */
function looseName(name) {
  return withoutAccents(name).trim().replace(/^@/, "").replace(/\s+|[_+-]/g, " ");
}

/**
 * Gives the keys of the bots that fit `text` best. A name without a version fits all its versions.
 * @param {string} text
 * @param {NamedBot[]} bots
 */
function botsNamed(text, bots) {
  const loose = looseName(text);
  /** @type {((bot: NamedBot) => boolean)[]} */
  const tests = [({ key }) => key === text, ({ name }) => name === text, ({ name }) => looseName(name) === loose];
  const fitting = tests.map((fits) => bots.filter((bot) => fits(bot) || (bot.unversioned && fits(bot.unversioned))));
  return (fitting.find((found) => found.length > 0) ?? []).map(({ key }) => key);
}

/**
 * Reads "A--B", "A--B--2" or "A--B--all". A name may hold two hyphens too, so each way to cut the text is tried.
 * @param {string} text
 * @param {NamedBot[]} bots
 * @returns {{sides: string[][], round: string} | undefined} the keys that each side may mean, and the round
 */
function readMatchName(text, bots) {
  const withRound = /^(.*)--(\d+|all)$/i.exec(text);
  for (const [pair, round] of [...(withRound ? [withRound.slice(1)] : []), [text, "1"]]) {
    for (const { index } of pair.matchAll(/(?=--)/g)) {
      const sides = [pair.slice(0, index), pair.slice(index + 2)].map((name) => botsNamed(name, bots));
      if (sides.every((keys) => keys.length > 0)) return { sides, round: round.toLowerCase() };
    }
  }
}
