// Sends edits one at a time, follows other tabs, and holds on to typed text until wordcue has it.

import { ask, at, Gone, messageOf, Refusal } from "./api.js";
import { apply, rowOf, state, tell } from "./store.js";

const POLL_MS = 700;
const own = crypto.randomUUID();
const prefix = () => `unsaved:${state.about.subject}:`;
/** @type {Promise<unknown>} */
let queue = Promise.resolve();
let waiting = 0;

/**
 * @template T
 * @param {() => Promise<T>} job
 */
function inTurn(job) {
  const result = queue.then(job).finally(() => tell("status"));
  queue = result.catch(() => {});
  return result;
}

/** @param {string} what @param {object} [body] @returns {Promise<Changes>} */
async function exchange(what, body) {
  try {
    const changes = await ask(at(what), body && { ...body, since: state.status.revision });
    state.isGone = false;
    return changes;
  } catch (error) {
    state.isGone = error instanceof Gone;
    throw error;
  }
}

/** The browser keeps it through a reload, and for the next wordcue. */
export function keepUnsaved() {
  const unsaved = [...state.typed.values(), ...state.strays];
  try {
    if (unsaved.length) localStorage.setItem(prefix() + own, JSON.stringify(unsaved));
    else localStorage.removeItem(prefix() + own);
  } catch {
    // Storage may be full or switched off. The page still holds the text, and warns before it closes.
  }
}

async function sendTyped() {
  for (const [key, entry] of state.typed) {
    while (state.typed.has(key)) {
      const { text } = entry;
      const request = { do: "type", key, ...entry };
      entry.sent = text;
      keepUnsaved();
      try {
        const changes = await exchange("edit", request);
        if (entry.text === text) state.typed.delete(key);
        apply(changes);
        entry.was = rowOf(key)?.text ?? "";
      } catch (error) {
        if (!(error instanceof Refusal)) throw error;
        state.typed.delete(key);
        state.strays.push(entry);
        if (error.kind !== "conflict") tell("toast", error.message);
        tell("rows");
      }
      keepUnsaved();
    }
  }
}

/** @param {Row} row @param {string} was the text that was typed over @param {string} text @param {string} burst */
export function type(row, was, text, burst) {
  state.typed.set(row.key, Object.assign(state.typed.get(row.key) ?? { start: row.start, was }, { text, burst }));
  keepUnsaved();
  tell("status");
  inTurn(sendTyped).catch(() => {});
}

/**
 * Resolves to null where the edit was not made, and the user has been told why.
 * @param {Record<string, unknown> & {key?: number}} request
 * @param {(message: string) => void} [complain]
 */
export function edit(request, complain = (message) => tell("toast", message)) {
  waiting += 1;
  state.isBusy = true;
  tell("status");
  return inTurn(async () => {
    try {
      await sendTyped();
      const changes = await exchange("edit", { ...request, was: request.key && rowOf(request.key)?.text });
      apply(changes);
      return changes;
    } catch (error) {
      complain(error instanceof Gone ? `That was not done. ${error.message}` : messageOf(error));
      return null;
    } finally {
      waiting -= 1;
      state.isBusy = waiting > 0;
      setTimeout(() => state.isBusy || tell("idle")); // once the caller has moved the selection
    }
  });
}

/** Asks once wordcue has all that was typed. @param {string} what @param {object} body */
export function askSaved(what, body) {
  return inTurn(async () => {
    await sendTyped();
    return ask(at(what), body);
  });
}

export async function load() {
  apply(await exchange(`changes?since=${state.status.revision}`));
}

async function poll() {
  await inTurn(() => sendTyped().then(load)).catch(() => {});
  setTimeout(poll, POLL_MS);
}

/** Takes over what another tab left unsaved, as soon as that tab is gone and its lock is free. @param {string} name */
function inherit(name) {
  if (!name.startsWith(prefix()) || name.endsWith(own)) return;
  navigator.locks.request(name, () =>
    inTurn(async () => {
      /** @type {Typed[]} */
      const entries = JSON.parse(localStorage.getItem(name) ?? "[]");
      for (const entry of entries) {
        const row = state.rows.find((each) => each.start === entry.start);
        if (row && !state.typed.has(row.key)) state.typed.set(row.key, { ...entry, burst: undefined });
        else state.strays.push(entry);
      }
      keepUnsaved();
      localStorage.removeItem(name);
      await sendTyped().catch(() => {});
    }),
  );
}

export function startSaving() {
  navigator.locks.request(prefix() + own, () => new Promise(() => {}));
  // A tab whose wordcue has stopped moves to the next one that opens the same work.
  const channel = new BroadcastChannel(state.about.subject);
  channel.postMessage(location.href);
  let isMoving = false;
  channel.onmessage = async ({ data }) => {
    await inTurn(load).catch(() => {});
    if (state.isGone && new URL(data).origin === location.origin) {
      isMoving = true;
      location.replace(data);
    }
  };
  addEventListener("beforeunload", (event) => {
    if (!isMoving && ((state.isGone && state.typed.size) || !state.status.isSafe)) event.preventDefault();
  });
  poll();
  Object.keys(localStorage).forEach(inherit);
  addEventListener("storage", (event) => event.oldValue === null && event.key && inherit(event.key));
}
