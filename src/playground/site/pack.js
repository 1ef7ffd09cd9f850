// @ts-check
// Many files as one: a line of JSON that lists them, and then their bytes. Every interpreter
// reads these afresh, so unlike a zip they need no decoding.

/** @typedef {[name: string, bytes: Uint8Array | null]} Entry A folder has no bytes, and comes before its files. */

const NEWLINE = 10;

/** @type {(entries: Entry[]) => Promise<ArrayBuffer>} */
export function pack(entries) {
  const index = JSON.stringify(entries.map(([name, bytes]) => [name, bytes?.length ?? null]));
  return new Blob([index, "\n", ...entries.map(([, bytes]) => bytes?.slice() ?? "")]).arrayBuffer();
}

/** @type {(buffer: ArrayBuffer) => Entry[]} */
export function unpack(buffer) {
  const all = new Uint8Array(buffer);
  let at = all.indexOf(NEWLINE) + 1;
  /** @type {[string, number | null][]} */
  const index = JSON.parse(new TextDecoder().decode(all.subarray(0, at)));
  return index.map(([name, size]) => [name, size === null ? null : all.subarray(at, (at += size))]);
}
