// @ts-check
// Looks in on a bot while it runs, to report its stack and to ring its alarms.
//
// Without shared memory, which needs special HTTP headers, nothing can reach a busy worker from
// outside. But Python often reads its buffer of signals, and reads the time while it sleeps.

const MILLISECONDS_BETWEEN_STACKS = 100;
/** Reading the time costs more than reading the buffer, so it is done this rarely. */
const READS_BETWEEN_LOOKS = 32;
const realNow = performance.now.bind(performance);

export class Watcher {
  /** @type {any} Emscripten's side of Pyodide. */
  module = null;
  nextStack = Infinity;
  /** @type {string | null} It is a string while Python prints its stack. */
  stack = null;
  /** @type {Map<number, { due: number, interval: number }>} The timers, by the signal that each sends. */
  alarms = new Map();

  /**
   * Does the work of `signal.setitimer`, and gives the seconds that were left.
   * @type {(signal: number, seconds: number, interval: number) => number}
   */
  setAlarm = (signal, seconds, interval) => {
    const left = Math.max((this.alarms.get(signal)?.due ?? 0) - realNow(), 0);
    if (seconds) this.alarms.set(signal, { due: realNow() + 1000 * seconds, interval });
    else this.alarms.delete(signal);
    return left / 1000;
  };

  /**
   * @param {MessagePort} port
   * @param {import("./output.js").Output} output
   */
  constructor(port, output) {
    this.port = port;
    this.output = output;
  }

  /** @param {import("./worker.js").Pyodide} pyodide */
  attachTo(pyodide) {
    this.module = pyodide._module;
    let reads = 0;
    const get = () => (++reads % READS_BETWEEN_LOOKS ? 0 : this.look());
    pyodide.setInterruptBuffer(Object.defineProperty(/** @type {any} */ ({}), 0, { get, set() {} }));
    // A browser's clock moves in coarse steps, and bots divide by the time that has passed.
    let last = 0;
    performance.now = () => {
      const now = realNow();
      if (now >= this.nextStack) this.sendStack();
      return (last = Math.max(now, Math.min(last + 0.0005, now + 2)));
    };
  }

  /** @type {<T>(turn: () => T) => T} */
  during(turn) {
    this.nextStack = realNow() + MILLISECONDS_BETWEEN_STACKS / 4;
    try {
      return turn();
    } finally {
      this.nextStack = Infinity;
    }
  }

  /** Gives the signal that is due, or 0. */
  look() {
    const now = realNow();
    if (now >= this.nextStack) this.sendStack();
    for (const [signal, { due, interval }] of this.alarms) {
      if (due > now) continue;
      this.setAlarm(signal, interval, interval);
      return signal;
    }
    return 0;
  }

  sendStack() {
    [this.nextStack, this.stack] = [Infinity, ""];
    this.module._dump_traceback();
    this.port.postMessage({ stack: this.stack });
    this.output.flush();
    [this.nextStack, this.stack] = [realNow() + MILLISECONDS_BETWEEN_STACKS, null];
  }

  /**
   * Says whether these bytes belong to the stack, which is plain ASCII, and not to the bot.
   * @param {Uint8Array} bytes
   */
  takes(bytes) {
    if (this.stack !== null) this.stack += String.fromCharCode(...bytes);
    return this.stack !== null;
  }
}
