"use strict";

const byId = (id) => document.getElementById(id);
const data = JSON.parse(byId("data").textContent);
const video = byId("video");
const cues = data.cues;
let playingCue = null;
let spokenWord = null;
let visited = null; // the last place that the user jumped to or clicked: {cue, index, element}

const textOf = (words) => words.map((word) => word.gap + word.text).join("");
const linesOf = (text) => text.split(/\r\n?|\n/).map((line) => line.replace(/[ \t]+/g, " ").trim()).filter(Boolean);
const isEdited = (cue) => cue.text !== cue.firstText;

// Storage. An entry belongs to one cue, so two tabs can't undo each other's work, and a remade page keeps its edits.

const storageKey = (cue) => JSON.stringify(["wordcue", 1, data.id, cue.start, cue.firstText]);

function withStorage(use) {
  try {
    return use(localStorage);
  } catch {
    byId("no-storage").hidden = false;
    return null;
  }
}

function setText(cue, text) {
  cue.text = linesOf(text).join("\n");
  withStorage((store) => (isEdited(cue) ? store.setItem(storageKey(cue), cue.text) : store.removeItem(storageKey(cue))));
  drawNotes(cue);
  drawStatus();
}

// Drawing

// Times for the preview only: words at either end keep theirs, and changed ones share the time between.
function retime(cue) {
  if (!isEdited(cue)) return cue.firstWords;
  const old = cue.firstWords;
  const words = [...cue.text.matchAll(/([ \n]*)([^ \n]+)/g)].map(([, gap, text]) => ({ gap, text }));
  const most = Math.min(old.length, words.length);
  let head = 0;
  while (head < most && old[head].text === words[head].text) head++;
  let tail = 0;
  while (head + tail < most && old.at(-1 - tail).text === words.at(-1 - tail).text) tail++;
  const from = old[head - 1]?.end ?? cue.start;
  const share = ((old[old.length - tail]?.start ?? cue.end) - from) / (words.length - head - tail);
  return words.map((word, index) => {
    if (index < head) return { ...old[index], ...word };
    if (index >= words.length - tail) return { ...old[index + old.length - words.length], ...word };
    const doubtful = old.some((each) => each.doubtful && each.text === word.text);
    return { ...word, doubtful, start: from + share * (index - head), end: from + share * (index - head + 1) };
  });
}

function wordNodes(words, classOf) {
  return words.flatMap((word, index) => {
    const span = document.createElement("span");
    span.textContent = word.text;
    span.className = classOf(word);
    span.dataset.index = index;
    return [word.gap, span];
  });
}

const spanOf = (cue, index) => cue.editor.querySelector(`[data-index="${index}"]`);

function drawWords(cue) {
  cue.words = retime(cue);
  cue.editor.replaceChildren(...wordNodes(cue.words, (word) => (word.doubtful ? "doubtful" : "")));
}

function columns(line) {
  const wide = /[\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}\p{sc=Hangul}\u3000-\u303f\uff01-\uff60]/gu;
  return [...line.replace(/[\p{Mn}\p{Me}\p{Cf}]/gu, "").replace(wide, "  ")].length;
}

// The page can't run the full check on new text, but it can see a cue overflow.
function notesOf(cue) {
  if (!isEdited(cue)) return cue.breaches;
  const lines = linesOf(cue.text);
  const longest = Math.max(0, ...lines.map(columns));
  return [
    longest > data.maxLineLength && `a line is ${longest} characters long; the limit is ${data.maxLineLength}`,
    lines.length > data.maxLines && `${lines.length} lines; the limit is ${data.maxLines}`,
  ].filter(Boolean);
}

function drawNotes(cue) {
  const notes = notesOf(cue);
  cue.row.querySelector(".notes").textContent = notes.join(" · ");
  cue.row.classList.toggle("breach", notes.length > 0);
  cue.row.classList.toggle("edited", isEdited(cue));
}

function drawStatus() {
  byId("status").textContent = `Marks: ${marks().length} · Cues edited: ${cues.filter(isEdited).length}`;
}

function drawPlayback(force = false) {
  const now = video.currentTime * 1000;
  const cue = cues.findLast((cue) => cue.start <= now && now < cue.end) ?? null;
  const word = cue?.words.find((word) => word.start <= now && now < word.end) ?? null;
  if (!force && cue === playingCue && word === spokenWord) return;
  playingCue?.row.classList.remove("playing");
  playingCue?.editor.querySelectorAll(".spoken").forEach((span) => span.classList.remove("spoken"));
  cue?.row.classList.add("playing");
  if (word) spanOf(cue, cue.words.indexOf(word))?.classList.add("spoken");
  if (cue && cue !== playingCue && !isEditing()) cue.row.scrollIntoView({ block: "nearest" });
  const shown = cue?.text ? wordNodes(cue.words, (each) => (each === word ? "spoken" : "")) : [];
  byId("overlay").replaceChildren(...shown);
  [playingCue, spokenWord] = [cue, word];
}

function followPlayback() {
  drawPlayback();
  if (!video.paused) requestAnimationFrame(followPlayback);
}

// Moving about

const isEditing = () => document.activeElement.isContentEditable;

function seek(timeMs) {
  video.currentTime = (timeMs + 1) / 1000; // browsers round the time, which must not land in the word before
  drawPlayback();
}

// In reading order. A cue's own mark has the index -1, before its words.
function marks() {
  return cues.flatMap((cue) => [
    ...(notesOf(cue).length ? [{ cue, index: -1 }] : []),
    ...cue.words.flatMap((word, index) => (word.doubtful ? [{ cue, index }] : [])),
  ]);
}

function visit(cue, index, element = null) {
  visited?.element?.classList.remove("visited");
  visited = { cue, index, element };
  element?.classList.add("visited");
  seek(cue.words[index]?.start ?? cue.start);
}

function jump(step) {
  document.activeElement.blur();
  const all = step > 0 ? marks() : marks().reverse();
  const beyond = ({ cue, index }) => step * (cue.number - visited.cue.number || index - visited.index) > 0;
  const mark = (visited && all.find(beyond)) || all[0];
  if (!mark) return;
  visit(mark.cue, mark.index, spanOf(mark.cue, mark.index) ?? mark.cue.editor);
  mark.cue.row.scrollIntoView({ block: "center" });
}

function editVisited() {
  const cue = visited?.element ? visited.cue : playingCue;
  if (!cue) return;
  const span = cue === visited?.cue && spanOf(cue, visited.index);
  cue.editor.focus();
  if (span) getSelection().selectAllChildren(span);
}

function togglePlay() {
  if (video.paused) video.play().catch(() => {}); // the error event tells the user
  else video.pause();
}

// Saving

function timestamp(timeMs) {
  const pad = (value, digits) => String(Math.floor(value)).padStart(digits, "0");
  return `${pad(timeMs / 3600000, 2)}:${pad((timeMs / 60000) % 60, 2)}:${pad((timeMs / 1000) % 60, 2)},${pad(timeMs % 1000, 3)}`;
}

function escapeSrt(line) {
  const { characters, markup, joiner } = data.srtEscapes;
  const mapped = [...line].map((character) => characters[character.codePointAt(0)] ?? character).join("");
  return mapped.replace(new RegExp(markup, "g"), (found) => found + joiner);
}

function save() {
  const blocks = cues.filter((cue) => cue.text).map((cue, index) => {
    const lines = linesOf(cue.text).map(escapeSrt);
    return [index + 1, `${timestamp(cue.start)} --> ${timestamp(cue.end)}`, ...lines, "", ""].join("\n");
  });
  const link = document.createElement("a");
  link.href = URL.createObjectURL(new Blob(blocks, { type: "application/x-subrip" }));
  link.download = data.savedName;
  link.click();
}

// Setting up

function addCue(cue, number) {
  const row = byId("cue").content.firstElementChild.cloneNode(true);
  const editor = row.querySelector(".text");
  Object.assign(cue, { number, row, editor, firstWords: cue.words, firstText: textOf(cue.words) });
  cue.text = withStorage((store) => store.getItem(storageKey(cue))) ?? cue.firstText;
  const redraw = () => {
    drawWords(cue);
    drawStatus();
    drawPlayback(true);
  };
  editor.lang = data.language;
  editor.ariaLabel = `Cue ${number + 1}`;
  editor.oninput = () => setText(cue, editor.innerText);
  // Leaving the window blurs too, and redrawing then would lose the caret.
  editor.onblur = () => document.activeElement !== editor && redraw();
  editor.onclick = ({ target }) => target.dataset.index && visit(cue, Number(target.dataset.index));
  row.querySelector(".time").textContent = cue.clock;
  row.querySelector(".time").onclick = () => visit(cue, -1);
  row.querySelector(".undo").onclick = () => {
    setText(cue, cue.firstText);
    redraw();
  };
  drawWords(cue);
  drawNotes(cue);
  return row;
}

function actionOf(event) {
  const key = event.key.toLowerCase();
  if (event.ctrlKey || event.metaKey) return key === "s" && save;
  if (event.isComposing) return null;
  if (event.code === "KeyN" && event.altKey && !event.getModifierState("AltGraph")) return () => jump(event.shiftKey ? -1 : 1);
  if (isEditing()) return (key === "escape" && (() => event.target.blur())) || (key === " " && event.shiftKey && togglePlay);
  if (key === "n") return () => jump(event.shiftKey ? -1 : 1);
  if (event.target.matches("button, input, video")) return null; // these have their own Space and Enter
  return (key === " " && togglePlay) || (key === "enter" && editVisited);
}

const rows = document.createDocumentFragment();
cues.forEach((cue, number) => rows.append(addCue(cue, number)));
byId("cues").append(rows);
byId("notices").append(...data.notices.map((textContent) => Object.assign(document.createElement("li"), { textContent })));
byId("command").textContent = data.command;
drawStatus();

byId("next").onclick = () => jump(1);
byId("previous").onclick = () => jump(-1);
byId("save").onclick = save;
byId("picker").onchange = ({ target }) => target.files.length && (video.src = URL.createObjectURL(target.files[0]));
video.onerror = () => (byId("no-video").hidden = false);
video.onloadedmetadata = () => (byId("no-video").hidden = !data.hasPicture || video.videoWidth > 0);
video.onplay = followPlayback;
video.ontimeupdate = () => drawPlayback();
video.src = data.media;

document.addEventListener("keydown", (event) => {
  const action = actionOf(event);
  if (!action) return;
  event.preventDefault();
  action();
});
addEventListener("storage", ({ key, newValue }) => {
  const cue = cues.find((cue) => storageKey(cue) === key);
  if (!cue) return;
  cue.text = newValue ?? cue.firstText;
  drawWords(cue);
  drawNotes(cue);
  drawStatus();
});
addEventListener("beforeunload", (event) => {
  if (!byId("no-storage").hidden && cues.some(isEdited)) event.preventDefault();
});
