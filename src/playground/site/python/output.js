// @ts-check
// Sends the judge what a bot prints, without letting a flood of it fill the memory.

/** The judge keeps half as much of the start, and of the end. */
const MOST_BYTES = 8192;

export class Output {
  /** @type {Uint8Array[]} */
  waiting = [];
  bytesWaiting = 0;
  skipped = 0;
  total = 0;

  /** @param {MessagePort} port */
  constructor(port) {
    this.port = port;
  }

  /**
   * The start is sent at once, since the bot may be stopped at any moment.
   * @param {Uint8Array} bytes
   */
  add(bytes) {
    const start = bytes.subarray(0, Math.max(MOST_BYTES - this.total, 0));
    const end = bytes.subarray(start.length).slice(-MOST_BYTES);
    if (start.length) this.port.postMessage({ output: start.slice(), skipped: 0 });
    this.total += bytes.length;
    if (!end.length) return;
    this.skipped += bytes.length - start.length - end.length;
    this.waiting.push(end);
    this.bytesWaiting += end.length;
    if (this.bytesWaiting > 2 * MOST_BYTES) this.shorten();
  }

  shorten() {
    const all = new Uint8Array(this.bytesWaiting);
    this.waiting.reduce((at, part) => (all.set(part, at), at + part.length), 0);
    const end = all.slice(-MOST_BYTES);
    this.skipped += all.length - end.length;
    [this.waiting, this.bytesWaiting] = [[end], end.length];
    return end;
  }

  flush() {
    if (!this.bytesWaiting) return;
    this.port.postMessage({ output: this.shorten(), skipped: this.skipped });
    [this.waiting, this.bytesWaiting, this.skipped] = [[], 0, 0];
  }
}
