// @ts-check
// Keeps a bot from using so much memory that the browser would close the page.

/** Emscripten's number for "File too large". */
const EFBIG = 22;
const BYTES_IN_A_PAGE = 1 << 16;

/**
 * Past the limit, Python raises MemoryError.
 * @param {number} bytes
 */
export function limitMemory(bytes) {
  const { grow } = WebAssembly.Memory.prototype;
  WebAssembly.Memory.prototype.grow = function (/** @type {number} */ pages) {
    if (this.buffer.byteLength + pages * BYTES_IN_A_PAGE > bytes) throw new RangeError("over the limit");
    return grow.call(this, pages);
  };
}

/**
 * A bot's files are held in memory too, outside Python's own.
 * @type {(FS: any, bytes: number) => void}
 */
export function limitDisk(FS, bytes) {
  const { MEMFS } = FS.filesystems;
  /** @type {Map<any, number>} How much the bot has added to each file. */
  const added = new Map();
  let total = 0;
  const isInUse = (/** @type {any} */ file) => file.parent.contents[file.name] === file || FS.streams.some((/** @type {any} */ stream) => stream?.node === file);

  /** @type {(file: any, size: number) => void} */
  const resize = (file, size) => {
    const growth = size - file.usedBytes;
    if (total + growth > bytes) {
      for (const [other, size] of added) if (!isInUse(other) && added.delete(other)) total -= size;
    }
    if (total + growth > bytes) throw new FS.ErrnoError(EFBIG);
    added.set(file, (added.get(file) ?? 0) + growth);
    total += growth;
  };
  const [{ write }, { resizeFileStorage }] = [FS, MEMFS];
  /** @type {(stream: any, buffer: unknown, offset: number, length: number, position?: number) => number} */
  FS.write = (stream, buffer, offset, length, position) => {
    const { node } = stream;
    const start = position ?? (stream.isAppend ? node.usedBytes : stream.position);
    if (FS.isFile(node.mode)) resize(node, Math.max(node.usedBytes, start + length));
    return write(stream, buffer, offset, length, position);
  };
  /** @type {(file: any, size: number) => void} */
  MEMFS.resizeFileStorage = (file, size) => (resize(file, size), resizeFileStorage(file, size));
}
