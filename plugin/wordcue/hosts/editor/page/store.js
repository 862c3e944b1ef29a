// The page's copy of the captions, what is selected, and the events by which its parts hear of changes.

import { bisect } from "./dom.js";

export const state = {
  /** @type {Row[]} */ rows: [],
  about: /** @type {About} */ ({}),
  status: /** @type {Status} */ ({ revision: 0 }),
  /** The selected cue's key, and offsets in its text. */
  chosen: { key: 0, from: 0, to: 0 },
  /** With a cursor in the text. Otherwise words are selected whole, and Space plays. */
  isTyping: false,
  isGone: false,
  isBusy: false,
  /** @type {Map<number, Typed>} */ typed: new Map(),
  /** Typed text whose cue was changed elsewhere. @type {Typed[]} */ strays: [],
};

/** @typedef {"rows" | "about" | "status" | "chosen" | "time" | "idle" | "toast"} Topic */
const events = new EventTarget();

/** @param {Topic} topic @param {(detail: string) => void} listener */
export function on(topic, listener) {
  events.addEventListener(topic, (event) => listener(/** @type {CustomEvent} */ (event).detail));
}

/** @param {Topic} topic @param {string} [detail] */
export function tell(topic, detail = "") {
  events.dispatchEvent(new CustomEvent(topic, { detail }));
}

/** @param {Changes} changes */
export function apply({ rows, splices, about, ...status }) {
  state.rows = rows ?? state.rows;
  for (const [at, removed, added] of splices ?? []) {
    state.rows = [...state.rows.slice(0, at), ...added, ...state.rows.slice(at + removed)];
  }
  state.status = status;
  if (about && JSON.stringify(about) !== JSON.stringify(state.about)) {
    state.about = about;
    tell("about");
  }
  if (rows || splices?.length) tell("rows");
}

export const indexOf = (/** @type {number} */ key) => state.rows.findIndex((row) => row.key === key);
export const rowOf = (/** @type {number} */ key) => state.rows.find((row) => row.key === key);
export const chosenRow = () => rowOf(state.chosen.key);

const LOOK_BACK = 30; // cues that may still be on screen when a later one starts

/** The cues that show at some time between these. @param {number} from @param {number} to */
export function rowsIn(from, to) {
  const after = (/** @type {number} */ time) => bisect(state.rows.length, (index) => state.rows[index].start > time);
  return state.rows.slice(Math.max(after(from) - LOOK_BACK, 0), after(to)).filter((row) => row.end > from);
}

/** Where each word stands in its cue's text. @param {Row} row */
export function wordSpans(row) {
  let to = 0;
  return row.words.map((word) => {
    to += word.gap.length + word.text.length;
    return { from: to - word.text.length, to };
  });
}

/** The word at or just before an offset, or else the last. @param {Row} row @param {number} offset */
export function wordAt(row, offset) {
  const number = wordSpans(row).findIndex((span, index) => span.to + (row.words[index + 1]?.gap.length ?? 0) > offset);
  return number < 0 ? row.words.length - 1 : number;
}

/** A hue that stays with a speaker. @param {string} id */
export const hueOf = (id) => (260 + 137 * state.about.speakers.findIndex((each) => each.id === id)) % 360;
