// @ts-check
// Calls the judge's WebAssembly, and lets it wait for an answer by means of Asyncify.

/** The room for the judge's call stack while it waits. */
const PAGES_FOR_THE_STACK = 16;
const BYTES_IN_A_PAGE = 1 << 16;
const UNWINDING = 1;
const REWINDING = 2;

/**
 * `hear` is given each message, and `answer` each question. The answer may be a promise.
 * @type {(module: WebAssembly.Module, hear: (message: any, bytes: Uint8Array) => void, answer: (question: any) => unknown) => Promise<void>}
 */
export async function runJudge(module, hear, answer) {
  /** @type {unknown} */
  let awaited;
  let reply = new Uint8Array();
  /** @type {(start: number, length: number) => Uint8Array} */
  const bytesAt = (start, length) => new Uint8Array(judge.memory.buffer, start >>> 0, length >>> 0);
  /** @type {(start: number, length: number) => unknown} */
  const jsonAt = (start, length) => JSON.parse(new TextDecoder().decode(bytesAt(start, length)));

  /** @type {Record<string, (...numbers: number[]) => unknown>} */
  const imports = {
    tell: (text, length, bytes, count) => hear(jsonAt(text, length), bytesAt(bytes, count).slice()),
    // It is called twice for each question: to put the stack aside, and when that is back.
    ask(text, length) {
      if (judge.asyncify_get_state() === REWINDING) {
        judge.asyncify_stop_rewind();
        return reply.length;
      }
      awaited = answer(jsonAt(text, length));
      new Uint32Array(judge.memory.buffer, stack, 2).set([stack + 8, stack + PAGES_FOR_THE_STACK * BYTES_IN_A_PAGE]);
      judge.asyncify_start_unwind(stack);
      return 0;
    },
    take_answer: (start) => bytesAt(start, reply.length).set(reply),
    milliseconds: () => performance.now(),
  };
  /** @type {any} */
  const judge = (await WebAssembly.instantiate(module, { judge: imports })).exports;
  /** @type {number} */
  const stack = judge.memory.grow(PAGES_FOR_THE_STACK) * BYTES_IN_A_PAGE;

  // Rust takes no half of a surrogate pair, which a visitor can paste.
  /** @type {(key: string, value: unknown) => unknown} */
  const wellFormed = (_, value) => (typeof value === "string" ? value.toWellFormed() : value);
  for (judge.run(); judge.asyncify_get_state() === UNWINDING; judge.run()) {
    judge.asyncify_stop_unwind();
    reply = new TextEncoder().encode(JSON.stringify((await awaited) ?? null, wellFormed));
    judge.asyncify_start_rewind(stack);
  }
}
