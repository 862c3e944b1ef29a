// A cue's words as elements, and offsets in them.

import { make } from "./dom.js";

/** @param {Row} row @param {boolean} [inColour] */
export function wordNodes(row, inColour = false) {
  return row.words.flatMap((word) => {
    const parts = word.parts?.map(({ text, styles, colour }) => {
      const part = make("span", { className: styles.join(" ") }, text);
      if (inColour && colour) part.style.color = colour;
      return part;
    });
    const span = make(
      "span",
      { className: word.doubtful && !inColour ? "word doubtful" : "word" },
      ...(parts ?? [word.text]),
    );
    return word.gap ? [word.gap, span] : [span];
  });
}

/** Browsers put a <br> here and there while one types. @param {Node} node @returns {string} */
export function textOf(node) {
  if (node instanceof Text) return node.data;
  return node instanceof HTMLBRElement ? "\n" : [...node.childNodes].map(textOf).join("");
}

/** @param {HTMLElement} box @param {Node} node @param {number} offset */
export function offsetIn(box, node, offset) {
  const range = new Range();
  range.setStart(box, 0);
  range.setEnd(node, offset);
  return textOf(range.cloneContents()).length;
}

/** @param {HTMLElement} box @param {number} from @param {number} to */
export function rangeIn(box, from, to) {
  const range = new Range();
  range.selectNodeContents(box);
  range.collapse();
  const walker = document.createTreeWalker(box, NodeFilter.SHOW_TEXT);
  let reached = 0;
  for (let node = walker.nextNode(); node instanceof Text; node = walker.nextNode()) {
    if (reached <= from) range.setStart(node, Math.min(from - reached, node.length));
    if (reached < to || reached <= from) range.setEnd(node, Math.min(to - reached, node.length));
    reached += node.length;
  }
  return range;
}

/** The word being said, or -1. @param {Row} row @param {number} time */
export const spokenWord = (row, time) => row.words.findLastIndex((word) => word.start <= time);
