// @ts-check
// The contest's API, the shapes of its answers, and the tokens that this browser keeps.

/**
 * @typedef {"entrant" | "organiser"} Role
 * @typedef {{ stage: "ladder" | "practice" | "final", id: number }} GameName
 * @typedef {{ rank: number, bot: string, version: number, wins: number, losses: number, elo: number, elo_margin: number, provisional: boolean }} Standing
 * @typedef {{ at: string, elo: number, version: number }} Point
 * @typedef {{ name: string, standing: Standing | null, history: Point[] }} Bot
 * @typedef {{ game: GameName, is_void: boolean, reason: string, players: string[] }} Ruling
 *
 * @typedef {object} Summary
 * @property {"not_open" | "open" | "closing" | "final" | "over"} phase
 * @property {string} news The phase in words.
 * @property {boolean} is_paused
 * @property {boolean} has_join_code
 * @property {number} games
 * @property {number} upload_size In bytes.
 * @property {string[]} built_ins
 * @property {string[]} finalists
 * @property {{ rank: number, bot: string, points: number, wins: number, losses: number }[] | null} final
 * @property {boolean} has_final_site
 * @property {Ruling[]} rulings
 * @property {{ name: string, reason: string }[]} disqualified
 *
 * @typedef {object} Version
 * @property {number} version
 * @property {string} receipt
 * @property {string} file
 * @property {string} sha256
 * @property {string} at
 * @property {"checking" | "accepted" | "rejected"} status
 * @property {boolean} is_playing
 * @property {boolean} [is_new] Only the answer to an upload has it.
 * @property {number | null} [same_as] An earlier version with the same program.
 * @property {number | null} [goes_back_to] The same, if another program came between them.
 * @property {number} [forfeits]
 * @property {string | null} [note]
 * @property {number} [wins]
 * @property {number} [losses]
 * @property {number | null} [elo]
 * @property {string} [why] Why it was rejected.
 * @property {string | null} [log] What it printed then, and its traceback. It is null for an old version.
 *
 * @typedef {{ rival: string, version: number, games: number[], wins: number }} Practice
 * @typedef {Bot & { disqualified: string | null, versions: Version[], practices: Practice[], uploads_left: number, practices_left: number }} Me
 */

/** The server said no. The message is its own, and says what to do. */
export class Refusal extends Error {}

/** @type {Partial<Record<Role, string>>} These stand in if the browser refuses to store anything. */
const unstored = {};
const keyOf = (/** @type {Role} */ role) => `sylver-contest ${location.pathname} ${role}`;

/** @type {(role: Role) => string | undefined} */
export function tokenOf(role) {
  try {
    return localStorage.getItem(keyOf(role)) ?? unstored[role];
  } catch {
    return unstored[role];
  }
}

/** @type {(role: Role, token?: string) => void} Without a token, it signs out. */
export function keepToken(role, token) {
  delete unstored[role];
  try {
    if (token) localStorage.setItem(keyOf(role), token);
    else localStorage.removeItem(keyOf(role));
  } catch {
    unstored[role] = token;
  }
}

export const address = new URL(".", location.href).href;
export const linkWith = (/** @type {string} */ token) => `${address}#token=${token}`;

/** @type {(path: string, token?: string, body?: object) => Promise<Response>} A body makes it a POST. */
export async function send(path, token, body) {
  const isJson = body && !(body instanceof FormData);
  const headers = { ...(token && { Authorization: `Bearer ${token}` }), ...(isJson && { "Content-Type": "application/json" }) };
  const response = await fetch(`api/${path}`, { method: body ? "POST" : "GET", headers, body: isJson ? JSON.stringify(body) : body });
  if (response.ok) return response;
  const { error } = await response.json().catch(() => ({}));
  // Only the contest itself can say that a token is no longer good.
  if (error && response.status === 401) /** @type {Role[]} */ (["entrant", "organiser"]).filter((role) => tokenOf(role) === token).forEach((role) => keepToken(role));
  if (error) throw new Refusal(error);
  if (response.status === 413) throw new Refusal("That is larger than the contest's proxy allows. Send a smaller file, or tell the organiser.");
  throw new Error(`The server answered with HTTP status ${response.status}.`);
}

/** @type {(path: string, token?: string, body?: object) => Promise<any>} */
export const ask = async (path, token, body) => (await send(path, token, body)).json();
