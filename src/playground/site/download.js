// @ts-check
// Fetches the site's own files.

/**
 * Gives one of the files that the build has compressed, so that no web server has to.
 * @type {(name: string) => Promise<ArrayBuffer>}
 */
export async function download(name) {
  try {
    const { ok, body } = await fetch(name);
    if (ok && body) return await new Response(body.pipeThrough(new DecompressionStream("gzip"))).arrayBuffer();
  } catch {
    // The advice is the same whatever went wrong.
  }
  throw new Error(`${name} could not be loaded from this site. Check your connection and try again, or reload the page`);
}

/**
 * Loads something the first time that it is asked for, and again only after a failure.
 * @type {<T>(load: () => Promise<T>) => () => Promise<T>}
 */
export function remembered(load) {
  /** @type {ReturnType<typeof load> | null} */
  let loading = null;
  return () =>
    (loading ??= load().catch((error) => {
      loading = null;
      throw error;
    }));
}
