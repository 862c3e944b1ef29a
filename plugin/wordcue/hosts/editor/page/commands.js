// All that the user can ask for, stated once for the buttons, the keys and the help.

import { drawText } from "./cue_list.js";
import { counted, dialog } from "./dom.js";
import { openExport } from "./export.js";
import { openFinder } from "./find.js";
import { now, playSpan, seek, togglePlay } from "./player.js";
import { edit } from "./saving.js";
import { openSpeakers } from "./speakers.js";
import { tally } from "./status.js";
import { chosenRow, indexOf, state, tell, wordAt } from "./store.js";
import { backToWords, chooseWord, selection, setTyping, startCursor, stepCue, stepWord } from "./typing.js";
import { zoom } from "./waveform.js";

/**
 * `where` is "words" for keys that mean something else while typing or in a field, and "list" for those of the text.
 * @typedef {{title: string, label?: string, icon?: string, keys?: string[], where?: "words" | "list", run: () => unknown, can?: () => boolean}} Command
 */

const hasCue = () => Boolean(chosenRow());

/** An edit to the selected cue. @param {string} name @param {(index: number) => void} [then] is given that cue's index */
async function onCue(name, then, more = {}) {
  const index = indexOf(state.chosen.key);
  if (await edit({ do: name, ...selection(), ...more })) {
    const row = chosenRow();
    if (row) drawText(row, true);
    then?.(index);
  }
}

/** @param {number} index @param {number} [word] */
function goToCue(index, word = 0) {
  chooseWord(state.rows[Math.min(Math.max(index, 0), state.rows.length - 1)], word);
}

/** @param {string} name */
async function travel(name) {
  const changed = (await edit({ do: name }))?.changed;
  setTyping(false);
  const row = typeof changed === "number" ? state.rows[Math.min(changed, state.rows.length - 1)] : undefined;
  if (row && row.key !== state.chosen.key) chooseWord(row, 0);
  else backToWords();
}

async function insert() {
  const keys = new Set(state.rows.map((row) => row.key));
  const row = (await edit({ do: "insert", time: now() })) && state.rows.find(({ key }) => !keys.has(key));
  if (!row) return;
  chooseWord(row, 0);
  startCursor();
}

async function fix() {
  const before = tally().breaches;
  if (!(await edit({ do: "fix" }))) return;
  const { breaches } = tally();
  const left = breaches ? ` ${counted(breaches, "breach needs", "breaches need")} rewording.` : "";
  tell("toast", `Fixed ${Math.max(before - breaches, 0)} of ${before}.${left}`);
}

/** A doubtful word, or a cue that breaks a rule. @param {number} step */
function goToProblem(step) {
  const [here, row] = [indexOf(state.chosen.key), chosenRow()];
  const word = row ? Math.max(wordAt(row, state.chosen.from), 0) : 0;
  const problems = state.rows.flatMap((each, index) => [
    ...(each.breaches.length ? [[index, 0]] : []),
    ...each.words.flatMap(({ doubtful }, number) => (doubtful ? [[index, number]] : [])),
  ]);
  const isBeyond = (/** @type {number[]} */ [index, number]) => step * (index - here || number - word) > 0;
  const next = step > 0 ? (problems.find(isBeyond) ?? problems[0]) : (problems.findLast(isBeyond) ?? problems.at(-1));
  if (next) goToCue(next[0], next[1]);
  else tell("toast", "No breach or doubtful word is left.");
}

function playCue() {
  const row = chosenRow();
  if (row) playSpan(row.start, row.end);
}

/** @type {Record<string, Command>} */
export const COMMANDS = {
  play: { title: "Play or pause", keys: ["Space", "Ctrl+P"], run: togglePlay },
  playCue: { title: "Play the cue", keys: ["Shift+Space", "Ctrl+L"], run: playCue, can: hasCue },
  rewind: { title: "Go back two seconds", keys: ["Ctrl+U"], run: () => seek(now() - 2000) },
  nextWord: { title: "Word to the right", keys: ["ArrowRight"], where: "words", run: () => stepWord(1) },
  previousWord: { title: "Word to the left", keys: ["ArrowLeft"], where: "words", run: () => stepWord(-1) },
  nextCue: { title: "Next cue", keys: ["ArrowDown"], where: "words", run: () => stepCue(1) },
  previousCue: { title: "Previous cue", keys: ["ArrowUp"], where: "words", run: () => stepCue(-1) },
  pageOn: { title: "Ten cues on", keys: ["PageDown"], where: "list", run: () => stepCue(10) },
  pageBack: { title: "Ten cues back", keys: ["PageUp"], where: "list", run: () => stepCue(-10) },
  nextProblem: { title: "Next problem", label: "Next problem", icon: "down", keys: ["F8"], run: () => goToProblem(1) },
  previousProblem: { title: "Previous problem", icon: "up", keys: ["Shift+F8"], run: () => goToProblem(-1) },
  cursor: { title: "Put a cursor in the text", keys: ["Enter", "F2"], where: "words", run: startCursor },
  words: { title: "Back to the selected word", keys: ["Escape"], run: backToWords },
  confirm: {
    title: "Mark the word as right",
    keys: ["Ctrl+K"],
    where: "list",
    run: () => onCue("confirm"),
    can: hasCue,
  },
  split: {
    title: "Split at the cursor",
    label: "Split",
    keys: ["Ctrl+Enter"],
    run: () => onCue("split", (index) => goToCue(index + 1)),
    can: hasCue,
  },
  merge: {
    title: "Merge with the next cue",
    label: "Merge",
    keys: ["Ctrl+J"],
    run: () => onCue("merge", backToWords),
    can: hasCue,
  },
  insert: { title: "Insert a cue at the playhead", label: "Insert", keys: ["Ctrl+Shift+Enter"], run: insert },
  delete: {
    title: "Delete the cue",
    label: "Delete",
    keys: ["Ctrl+D"],
    run: () => onCue("delete", goToCue),
    can: hasCue,
  },
  moveBack: {
    title: "Move words up to here to the previous cue",
    keys: ["Alt+ArrowUp"],
    where: "list",
    run: () => onCue("moveBack", goToCue),
    can: hasCue,
  },
  moveOn: {
    title: "Move words from here to the next cue",
    keys: ["Alt+ArrowDown"],
    where: "list",
    run: () => onCue("moveOn", (index) => goToCue(index, Infinity)),
    can: hasCue,
  },
  italic: { title: "Italics", keys: ["Ctrl+I"], where: "list", run: () => onCue("italic"), can: hasCue },
  emphasis: { title: "Emphasis", keys: ["Ctrl+B"], where: "list", run: () => onCue("emphasis"), can: hasCue },
  markIn: {
    title: "Start the cue at the playhead",
    keys: ["F9"],
    run: () => onCue("start", undefined, { time: now() }),
    can: hasCue,
  },
  markOut: {
    title: "End the cue at the playhead",
    keys: ["F10"],
    run: () => onCue("end", undefined, { time: now() }),
    can: hasCue,
  },
  zoomIn: { title: "Zoom in", keys: ["Alt+PageUp"], run: () => zoom(1.6) },
  zoomOut: { title: "Zoom out", keys: ["Alt+PageDown"], run: () => zoom(1 / 1.6) },
  undo: {
    title: "Undo",
    keys: ["Ctrl+Z"],
    run: () => travel("undo"),
    can: () => state.status.canUndo || state.typed.size > 0,
  },
  redo: { title: "Redo", keys: ["Ctrl+Shift+Z", "Ctrl+Y"], run: () => travel("redo"), can: () => state.status.canRedo },
  fix: { title: "Fix all that needs no rewording", label: "Fix all", keys: ["F7"], run: fix },
  find: { title: "Find and replace", label: "Find", keys: ["Ctrl+F"], run: openFinder },
  speakers: { title: "Speakers", label: "Speakers", keys: ["F4"], run: openSpeakers },
  help: { title: "Keys", label: "Keys", keys: ["F1"], run: () => dialog("help").showModal() },
  export: { title: "Export", label: "Export", keys: ["Ctrl+S"], run: openExport },
};
