// Requests to wordcue.

/** wordcue understood, and said no. */
export class Refusal extends Error {
  /** @param {string} message @param {string | null} kind */
  constructor(message, kind) {
    super(message);
    this.kind = kind;
  }
}

/** wordcue has stopped, or another has taken its place. */
export class Gone extends Error {
  message = "wordcue is not running. Start it again with “wordcue review”.";
}

/** @param {string} path @param {object} [body] makes it a POST */
export async function ask(path, body) {
  const request = body && { method: "POST", body: JSON.stringify(body) };
  /** @type {any} */
  let answer;
  let isRefused = false;
  try {
    const response = await fetch(path, request);
    [answer, isRefused] = [await response.json(), !response.ok];
  } catch {
    throw new Gone();
  }
  if (isRefused) throw new Refusal(answer.error, answer.kind);
  return answer;
}

/** @param {unknown} error */
export const messageOf = (error) => (error instanceof Error ? error.message : String(error));

/** @param {string} work */
export function goTo(work) {
  location.search = new URLSearchParams({ work }).toString();
}

/** An address of the work that this tab shows. @param {string} what */
export const at = (what) =>
  `work/${encodeURIComponent(new URLSearchParams(location.search).get("work") ?? "")}/${what}`;
