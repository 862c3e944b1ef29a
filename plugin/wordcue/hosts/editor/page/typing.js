// Selecting words and typing over them. A click selects a word, and only typing or Enter gives a cursor, so Space plays.

import { boxOf, drawText, isVisible, keyOf, markChosen, reveal, shownText } from "./cue_list.js";
import { byId } from "./dom.js";
import { isPlaying, now, seek } from "./player.js";
import { type } from "./saving.js";
import { chosenRow, indexOf, on, rowOf, state, tell, wordAt, wordSpans } from "./store.js";
import { offsetIn, spokenWord, textOf } from "./words.js";

const list = byId("cues");
let burst = "";
let held = "";
let chosenTime = 0;

/** @param {boolean} isTyping */
export function setTyping(isTyping) {
  if (isTyping === state.isTyping) return;
  state.isTyping = isTyping;
  burst = crypto.randomUUID();
  list.classList.toggle("typing", isTyping);
  const row = chosenRow();
  if (row && !isTyping) drawText(row);
  tell("chosen");
}

/** @param {Row} row @param {number} from @param {number} to @param {{focus?: boolean}} [how] */
export function choose(row, from, to, { focus = true } = {}) {
  setTyping(false);
  reveal(row.key);
  if (focus) boxOf(row.key)?.focus({ preventScroll: true });
  state.chosen = { key: row.key, from, to };
  chosenTime = row.start;
  markChosen(focus);
  tell("chosen");
}

/** @param {Row | undefined} row @param {number} number @param {{focus?: boolean, seeks?: boolean}} [how] */
export function chooseWord(row, number, { focus = true, seeks = true } = {}) {
  if (!row) return;
  const index = Math.max(Math.min(number, row.words.length - 1), 0);
  const { from, to } = wordSpans(row)[index] ?? { from: 0, to: 0 };
  choose(row, from, to, { focus });
  if (seeks) seek(Math.min(Math.max(row.words[index]?.start ?? 0, row.start), row.end - 1));
}

/** @param {number} time @param {boolean} focus */
export function chooseAt(time, focus) {
  const row = state.rows.find((each) => each.end > time) ?? state.rows.at(-1);
  if (row) chooseWord(row, spokenWord(row, time), { focus, seeks: false });
}

/** @param {number} step */
export function stepWord(step) {
  const row = chosenRow();
  if (!row) return;
  const forward = row.rtl ? -step : step;
  const number = wordAt(row, state.chosen.from) + forward;
  if (row.words[number]) chooseWord(row, number);
  else chooseWord(state.rows[indexOf(row.key) + forward], forward > 0 ? 0 : Infinity);
}

/** @param {number} step */
export function stepCue(step) {
  chooseWord(state.rows[Math.min(Math.max(indexOf(state.chosen.key) + step, 0), state.rows.length - 1)], 0);
}

/** Back to the text, from a dialog or a field, or from typing to the whole word. */
export function backToWords() {
  const row = chosenRow();
  if (row) chooseWord(row, wordAt(row, Math.max(state.chosen.to - 1, 0)), { seeks: false });
}

export function startCursor() {
  const { key, to } = state.chosen;
  boxOf(key)?.focus();
  state.chosen = { key, from: to, to };
  markChosen(true);
  setTyping(true);
}

function readSelection() {
  const selection = getSelection();
  const range = selection?.rangeCount ? selection.getRangeAt(0) : null;
  const key = keyOf(document.activeElement);
  const box = boxOf(key);
  if (!range || !box?.contains(range.commonAncestorContainer)) return;
  const from = offsetIn(box, range.startContainer, range.startOffset);
  const to = offsetIn(box, range.endContainer, range.endOffset);
  if (key === state.chosen.key && from === state.chosen.from && to === state.chosen.to) return;
  state.chosen = { key, from, to };
  chosenTime = rowOf(key)?.start ?? 0;
  markChosen(false);
  tell("chosen");
}

/** The selection, as edits take it. */
export function selection() {
  readSelection();
  const { key, from, to } = state.chosen;
  const text = textOf(boxOf(key) ?? new Text());
  return { key, before: text.slice(0, from), selected: text.slice(from, to) };
}

/** @param {MouseEvent} event */
function click(event) {
  const row = rowOf(keyOf(event.target));
  if (!row || !(event.target instanceof Element)) return;
  const [box, word] = [boxOf(row.key), event.target.closest(".word")];
  readSelection();
  if (event.detail === 2 && box?.contains(event.target)) {
    const point = document.caretPositionFromPoint?.(event.clientX, event.clientY);
    if (point && box.contains(point.offsetNode)) getSelection()?.collapse(point.offsetNode, point.offset);
    setTyping(true);
  } else if (event.target.closest(".text") !== box || !box) {
    chooseWord(row, 0);
  } else if (state.chosen.from === state.chosen.to) {
    const number = word ? [...box.querySelectorAll(".word")].indexOf(word) : wordAt(row, state.chosen.from - 1);
    chooseWord(row, number);
  }
}

/** @param {InputEvent} event */
function beforeInput(event) {
  if (event.inputType.startsWith("history") || event.inputType.endsWith("Drop") || event.inputType.endsWith("Drag")) {
    event.preventDefault(); // undoing is wordcue's, for every kind of edit
  } else if (state.isBusy && event.cancelable) {
    event.preventDefault(); // it belongs where the cursor will be once the edit is made
    held += event.data ?? "";
  }
}

/** @param {Event} event */
function typed(event) {
  const row = rowOf(keyOf(event.target));
  const box = row && boxOf(row.key);
  setTyping(true);
  if (row && box && !(event instanceof InputEvent && event.isComposing))
    type(row, shownText(row.key), textOf(box), burst);
}

export function startTyping() {
  document.addEventListener("selectionchange", readSelection);
  list.addEventListener("mousedown", (event) => {
    if (event.button || event.shiftKey || event.detail > 1 || event.target === list) return;
    getSelection()?.removeAllRanges();
  });
  list.addEventListener("click", (event) => {
    const isDrag = event.detail === 1 && !getSelection()?.isCollapsed;
    click(event);
    if (isDrag) setTyping(false);
  });
  list.addEventListener("beforeinput", beforeInput);
  list.addEventListener("input", typed);
  list.addEventListener("compositionstart", () => setTyping(true));
  list.addEventListener("compositionend", typed);
  list.addEventListener("focusout", () => document.hasFocus() && queueMicrotask(() => setTyping(false)));
  list.addEventListener("keyup", (event) => event.key === "Tab" && markChosen(true));
  byId("video").addEventListener("pause", () => {
    if (!state.isTyping && !isVisible(state.chosen.key)) chooseAt(now(), list.contains(document.activeElement));
  });
  on("idle", () => {
    burst = crypto.randomUUID();
    if (held && list.contains(document.activeElement)) document.execCommand("insertText", false, held);
    held = "";
  });
  on("rows", () => {
    const row = chosenRow();
    const hasMoved =
      !row || (!state.isTyping && !isPlaying() && (row.start > chosenTime + 30_000 || row.end < chosenTime - 30_000));
    if (hasMoved)
      chooseAt(chosenTime, document.activeElement === document.body || list.contains(document.activeElement));
    else chosenTime = row.start;
  });
}
