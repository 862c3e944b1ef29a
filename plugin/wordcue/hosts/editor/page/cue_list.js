// The list of cues. Only those near the window are in the page, so that a film is as quick as a clip.

import { bisect, byId, clock, make } from "./dom.js";
import { isPlaying, now } from "./player.js";
import { hueOf, indexOf, on, rowsIn, state, wordAt } from "./store.js";
import { rangeIn, spokenWord, textOf, wordNodes } from "./words.js";

const MARGIN_PX = 500;
const USUAL_PX = 60;
const list = byId("cues");
/** @type {Map<number, HTMLLIElement>} */
const items = new Map();
/** What each filled item shows, by key. @type {Map<number, {row: Row, number: number, about: About}>} */
const filled = new Map();
/** As last measured, by key. @type {Map<number, number>} */
const heights = new Map();
let playingKey = 0;
let isComposing = false;

/** @param {number} key */
export const boxOf = (key) => /** @type {HTMLElement | null | undefined} */ (items.get(key)?.querySelector(".text"));
/** @param {EventTarget | Node | null} node */
export function keyOf(node) {
  const element = node instanceof Text ? node.parentElement : node;
  return element instanceof Element ? Number(element.closest("#cues > li")?.getAttribute("data-key")) : 0;
}

/** The text that the user last saw in a cue, as wordcue has it. @param {number} key */
export const shownText = (key) => filled.get(key)?.row.text ?? "";

/** @param {Row} row @param {number} number */
function metaOf(row, number) {
  const voices = [...new Set(row.words.map((word) => word.speaker))];
  const names = state.about.speakers.length > 1 || state.about.showsNames ? voices : [];
  return [
    make("span", { className: "figures" }, make("b", {}, String(number)), clock(row.start, 2)),
    ...names.flatMap((voice) => {
      const speaker = state.about.speakers.find(({ id }) => id === voice);
      const tag = make("span", { className: "voice" }, speaker?.name ?? "");
      tag.style.setProperty("--hue", String(hueOf(voice ?? "")));
      return speaker ? [tag] : [];
    }),
  ];
}

/** @param {Row} row */
function remarksOf(row) {
  const doubts = row.words.filter((word) => word.doubtful).map((word) => word.text);
  return [
    ...row.breaches.map((message) => make("span", { className: "breach" }, message)),
    ...(row.place ? [make("span", {}, row.place)] : []),
    ...(doubts.length ? [make("i", { className: "spoken" }, `Doubtful: ${doubts.join(", ")}`)] : []),
  ];
}

/** Never under a cursor: that would take away a space just typed, or break off an input method. @param {Row} row @param {boolean} [isForced] */
export function drawText(row, isForced = false) {
  const box = boxOf(row.key);
  if (!box) return;
  const typed = state.typed.get(row.key)?.text;
  const isFocused = box === document.activeElement;
  if (isFocused && state.isTyping && !isForced) return;
  box.replaceChildren(...(typed === undefined ? wordNodes(row) : [typed]));
  box.dir = row.rtl ? "rtl" : row.words.length ? "ltr" : "auto";
  if (row.key === state.chosen.key) markChosen(isFocused);
}

/** @param {boolean} selects whether to move the browser's own selection too */
export function markChosen(selects) {
  const { key, from, to } = state.chosen;
  const [box, row] = [boxOf(key), filled.get(key)?.row];
  for (const element of list.querySelectorAll(".chosen, .picked")) element.classList.remove("chosen", "picked");
  for (const other of list.querySelectorAll('.text[tabindex="0"]')) other.setAttribute("tabindex", "-1");
  if (!box || !row) return;
  items.get(key)?.classList.add("chosen");
  box.tabIndex = 0;
  box.querySelectorAll(".word")[wordAt(row, from)]?.classList.add("picked");
  if (selects) {
    const range = rangeIn(box, from, to);
    getSelection()?.setBaseAndExtent(range.startContainer, range.startOffset, range.endContainer, range.endOffset);
  }
}

/** @param {number} index */
function fill(index) {
  const row = state.rows[index];
  const [item, was] = [items.get(row.key), filled.get(row.key)];
  const isStale = !state.typed.has(row.key) && textOf(boxOf(row.key) ?? new Text()) !== row.text;
  if (!item || (was?.row === row && was.number === index + 1 && was.about === state.about && !isStale)) return;
  if (!was) {
    const box = make("div", { className: "text", contentEditable: "plaintext-only", tabIndex: -1, role: "textbox" });
    Object.assign(box, { ariaMultiLine: "true", spellcheck: false, lang: state.about.language ?? "" });
    box.setAttribute("aria-describedby", `meta-${row.key} remarks-${row.key}`);
    const meta = make("div", { className: "meta", id: `meta-${row.key}` });
    item.append(meta, box, make("div", { className: "remarks", id: `remarks-${row.key}` }));
  }
  filled.set(row.key, { row, number: index + 1, about: state.about });
  const [meta, box, remarks] = item.children;
  Object.assign(item, { ariaPosInSet: index + 1, ariaSetSize: state.rows.length });
  box.ariaLabel = `Cue ${index + 1}`;
  meta.replaceChildren(...metaOf(row, index + 1));
  remarks.replaceChildren(...remarksOf(row));
  const words = (/** @type {string} */ text) => text.replace(/\s/g, "");
  // Another tab's change, or an undo, must show even under the cursor.
  const isOthers = was && was.row.text !== row.text && words(textOf(box)) !== words(row.text) && !isComposing;
  drawText(row, Boolean(isOthers && !state.typed.has(row.key)));
}

/** Where each cue starts in the list, and last where the list ends. */
function tops() {
  for (const [key, item] of items) heights.set(key, item.offsetHeight);
  const found = [0];
  for (const { key } of state.rows) found.push(found[found.length - 1] + (heights.get(key) ?? USUAL_PX));
  return found;
}

/** Makes items for the cues near the window, and for the selected one. Spacers stand for all the rest. */
function arrange() {
  const [edges, chosen] = [tops(), indexOf(state.chosen.key)];
  const after = (/** @type {number} */ y) => bisect(state.rows.length, (index) => edges[index] > y);
  const first = Math.max(after(list.scrollTop - MARGIN_PX) - 1, 0);
  const length = after(list.scrollTop + list.clientHeight + MARGIN_PX) - first;
  const near = Array.from({ length }, (_, number) => first + number);
  const wanted = [...new Set(chosen < 0 ? near : [...near, chosen])].sort((a, b) => a - b);
  const keys = new Set(wanted.map((index) => state.rows[index].key));
  for (const [key, item] of items) {
    if (keys.has(key)) continue;
    item.remove();
    items.delete(key);
    filled.delete(key);
  }
  for (const spacer of list.querySelectorAll(".spacer")) spacer.remove();
  let [next, reached] = [list.firstElementChild, 0];
  for (const index of [...wanted, state.rows.length]) {
    if (index > reached) {
      const spacer = list.insertBefore(make("li", { className: "spacer", ariaHidden: "true" }), next);
      spacer.style.height = `${edges[index] - edges[reached]}px`;
    }
    if (index === state.rows.length) break;
    const { key } = state.rows[index];
    const item = items.get(key) ?? make("li", { className: key === playingKey ? "cue now" : "cue" });
    item.dataset.key = String(key);
    items.set(key, item);
    if (item === next) next = item.nextElementSibling;
    else list.insertBefore(item, next);
    reached = index + 1;
  }
  wanted.forEach(fill); // only now, as this may move the selection, which lays the list out
}

/** Scrolls the list alone, never the page. @param {number} key */
export function reveal(key) {
  const index = indexOf(key);
  if (index < 0 || isVisible(key)) return;
  list.scrollTop = tops()[index] - list.clientHeight / 3;
  arrange();
  list.scrollTop = (items.get(key)?.offsetTop ?? 0) - list.clientHeight / 3; // those above have their true heights now
}

/** @param {number} key */
export function isVisible(key) {
  const item = items.get(key);
  const top = item ? item.offsetTop - list.scrollTop : -1;
  return top >= 0 && top + (item?.offsetHeight ?? 0) <= list.clientHeight;
}

function followPlayer() {
  const row = rowsIn(now(), now()).at(-1);
  const key = row?.key ?? 0;
  if (key !== playingKey) {
    items.get(playingKey)?.classList.remove("now");
    items.get(key)?.classList.add("now");
    playingKey = key;
    if (!state.isTyping && (isPlaying() || !list.contains(document.activeElement))) reveal(key);
  }
  const lit = row && boxOf(key)?.querySelectorAll(".word")[spokenWord(row, now())];
  if (lit?.classList.contains("lit")) return;
  list.querySelector(".lit")?.classList.remove("lit");
  lit?.classList.add("lit");
}

export function startCueList() {
  on("rows", arrange);
  on("time", followPlayer);
  list.addEventListener("scroll", arrange, { passive: true });
  for (const name of ["compositionstart", "compositionend"]) {
    list.addEventListener(name, () => {
      isComposing = name === "compositionstart";
    });
  }
  new ResizeObserver(arrange).observe(list);
}
