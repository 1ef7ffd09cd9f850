// @ts-check
// Bytes as text, for JSON and for storage.

/** More arguments than this could overflow the stack. */
const CHUNK = 8192;

/** @type {(bytes: Uint8Array) => string} */
export function toBase64(bytes) {
  let text = "";
  for (let at = 0; at < bytes.length; at += CHUNK) text += String.fromCharCode(...bytes.subarray(at, at + CHUNK));
  return btoa(text);
}

/** @type {(base64: string) => Uint8Array<ArrayBuffer>} */
export function fromBase64(base64) {
  const text = atob(base64);
  return new Uint8Array(text.length).map((_, at) => text.charCodeAt(at));
}
