// Find and replace. wordcue does the matching, so that what is found is what would be replaced.

import { messageOf } from "./api.js";
import { boxOf } from "./cue_list.js";
import { byId, counted, input, setText } from "./dom.js";
import { seek } from "./player.js";
import { askSaved, edit } from "./saving.js";
import { indexOf, on, rowOf, state, tell, wordAt } from "./store.js";
import { backToWords, choose } from "./typing.js";
import { rangeIn } from "./words.js";

const finder = byId("finder");
/** Each a cue's key, its text before the match, and the match. @type {[number, string, string][]} */
let matches = [];
let count = 0;

const query = () => ({
  find: input("find").value,
  matchCase: input("match-case").checked,
  whole: input("whole").checked,
});
const current = () =>
  matches.findIndex(([key, before]) => key === state.chosen.key && before.length === state.chosen.from);

function show() {
  const place = current() < 0 ? counted(count, "match", "matches") : `${current() + 1} of ${count}`;
  setText(byId("found"), query().find.trim() ? place : "");
  const ranges = (finder.hidden ? [] : matches).flatMap(([key, before, text]) => {
    const box = boxOf(key);
    return box ? [rangeIn(box, before.length, before.length + text.length)] : [];
  });
  CSS.highlights?.set("match", new Highlight(...ranges));
}

async function search() {
  try {
    ({ matches, count } = query().find.trim() ? await askSaved("find", query()) : { matches: [], count: 0 });
  } catch (error) {
    tell("toast", messageOf(error));
  }
  show();
}

/** @param {number} step @param {number} [from] an offset in the selected cue to go on from */
function go(step, from = state.chosen.from) {
  const [here, indexes] = [indexOf(state.chosen.key), new Map(state.rows.map((row, index) => [row.key, index]))];
  const isBeyond = (/** @type {[number, string, string]} */ [key, before]) =>
    step * ((indexes.get(key) ?? 0) - here || before.length - from) > 0;
  const match = step > 0 ? (matches.find(isBeyond) ?? matches[0]) : (matches.findLast(isBeyond) ?? matches.at(-1));
  const row = match && rowOf(match[0]);
  if (!match || !row) return;
  choose(row, match[1].length, match[1].length + match[2].length, { focus: false });
  seek(Math.max(row.words[wordAt(row, match[1].length)].start, row.start));
  show();
}

async function replaceOne() {
  await search();
  const [match, text] = [matches[current()], input("replacement").value];
  if (!match) return go(1);
  await edit({ do: "replace", key: match[0], before: match[1], ...query(), text });
  await search();
  go(1, match[1].length + text.length - 1);
}

async function replaceAll() {
  await search();
  const found = count;
  if (await edit({ do: "replaceAll", ...query(), text: input("replacement").value })) {
    tell("toast", `Replaced ${counted(found, "match", "matches")}.`);
  }
}

function close() {
  finder.hidden = true;
  show();
  backToWords();
}

export function openFinder() {
  finder.hidden = false;
  input("find").focus();
  input("find").select();
  search();
}

export function startFinder() {
  for (const id of ["find", "match-case", "whole"]) input(id).oninput = search;
  byId("find-form").onsubmit = async (event) => {
    event.preventDefault();
    if (document.activeElement === input("replacement")) return replaceOne();
    await search();
    go(1);
  };
  finder.onkeydown = (event) => {
    if (event.isComposing) return;
    if (event.key === "Escape") close();
    else if (event.key === "Enter" && event.shiftKey) go(-1);
    else return;
    event.preventDefault();
  };
  byId("find-back").onclick = () => go(-1);
  byId("find-close").onclick = close;
  byId("replace-one").onclick = replaceOne;
  byId("replace-all").onclick = replaceAll;
  byId("cues").addEventListener("scroll", () => finder.hidden || show());
  on("rows", () => finder.hidden || search());
}
