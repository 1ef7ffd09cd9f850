// @ts-check
// The judge's end of the line to one bot's worker. It keeps that bot's clock.

import { toBase64 } from "../web/bytes.js";

const TICK = 50;
/** A longer gap between two ticks means that the browser or the computer was asleep. It is not charged. */
const LONGEST_CHARGED_GAP = 500;
/** A bot inside one long call of compiled code sends no stack, and an older one would mislead. */
const OLDEST_STACK = 1500;
/** A bot could write anything to its port, so these bound what is kept of it. */
const MOST_PARTS_OF_OUTPUT = 20000;
const LONGEST_MESSAGE = 1 << 16;

/**
 * @typedef {"out_of_time" | { line: string } | { exited: number } | { died: string }} TurnEnd
 * @typedef {{ end: TurnEnd | null, failure: string | null, seconds: number, stack: string, output: [number, string][] }} Answer
 */

export class Bot {
  /** @type {[number, string][]} */
  output = [];
  stack = { text: "", time: 0 };
  /** @type {string | null} Why its interpreter could not be started. */
  failure = null;
  isStopped = false;
  /** @type {(end: TurnEnd | null) => void} */
  endTurn = () => {};
  endWait = () => {};
  /** Python may have to be downloaded first, which is on nobody's clock. */
  started = new Promise((resolve) => (this.endWait = () => resolve(null)));

  /**
   * @param {MessagePort} port
   * @param {import("./python/worker.js").Bot | null} unsent Its files and limits, which go with the first line.
   */
  constructor(port, unsent) {
    this.port = port;
    this.unsent = unsent;
    port.onmessage = ({ data }) => this.hear(Object(data));
  }

  /** @param {Record<string, unknown>} message */
  hear({ output, skipped, stack, line, exited, died }) {
    const bounded = (/** @type {unknown} */ text) => String(text).slice(0, LONGEST_MESSAGE);
    if (output instanceof Uint8Array) {
      if (this.output.length < MOST_PARTS_OF_OUTPUT) this.output.push([Number(skipped) >>> 0, toBase64(output.subarray(0, LONGEST_MESSAGE / 4))]);
    } else if (stack !== undefined) {
      this.stack = { text: bounded(stack), time: performance.now() };
    } else {
      this.endTurn(line !== undefined ? { line: bounded(line) } : exited !== undefined ? { exited: Number(exited) | 0 } : { died: bounded(died) });
    }
  }

  /** @param {string | null} failure */
  noteStart(failure) {
    this.failure = failure;
    this.endWait();
  }

  stop() {
    this.isStopped = true;
    this.endWait();
    this.endTurn(null);
  }

  /** @type {(line: string, seconds: number) => Promise<Answer>} */
  async exchange(line, seconds) {
    await this.started;
    const [end, milliseconds] = this.isStopped || this.failure ? [null, 0] : await this.time(line, 1000 * seconds);
    const stack = performance.now() - this.stack.time < OLDEST_STACK ? this.stack.text : "";
    this.stack = { text: "", time: 0 };
    return { end, failure: this.failure, seconds: milliseconds / 1000, stack, output: this.output.splice(0) };
  }

  /** @type {(line: string, limit: number) => Promise<[TurnEnd | null, number]>} */
  time(line, limit) {
    let [charged, last] = [0, performance.now()];
    const charge = () => {
      const gap = -last + (last = performance.now());
      return (charged += gap > LONGEST_CHARGED_GAP ? TICK : gap);
    };
    return new Promise((resolve) => {
      const timer = setInterval(() => charge() >= limit && this.endTurn("out_of_time"), TICK);
      this.endTurn = (end) => (clearInterval(timer), resolve([end, charge()]));
      this.port.postMessage({ line, bot: this.unsent });
      this.unsent = null;
    });
  }
}
