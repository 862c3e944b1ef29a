// The pointer and keys on the timeline. A drag only proposes a time: wordcue puts it on a frame and moves the neighbours.

import { byId } from "./dom.js";
import { now, seek } from "./player.js";
import { edit } from "./saving.js";
import { rowsIn, state } from "./store.js";
import { chooseWord, stepCue } from "./typing.js";
import { canvas, LANE_PX, RULER_PX, redraw, scrollTo, showsWords, timeOf, view, xOf, zoom } from "./waveform.js";
import { spokenWord } from "./words.js";

const GRIP_PX = 6;
const SNAP_PX = 7;
const SLIP_PX = 3; // less than this is a click

/** @typedef {{row: Row, part: "start" | "end" | "shift" | "wordStart" | "wordEnd", time: number, word?: number}} Grip */

/** @param {PointerEvent} event @returns {Grip | undefined} */
function gripAt({ offsetX: x, offsetY: y }) {
  if (y < RULER_PX) return;
  const rows = rowsIn(timeOf(x - GRIP_PX), timeOf(x + GRIP_PX));
  const isOnWords = showsWords() && y > canvas.clientHeight - LANE_PX - 2;
  /** @type {Grip[]} */
  const edges = rows.flatMap((row) =>
    isOnWords
      ? row.words.flatMap(
          ({ start, end }, word) =>
            /** @type {Grip[]} */ ([
              { row, word, part: "wordStart", time: start },
              { row, word, part: "wordEnd", time: end },
            ]),
        )
      : [
          { row, part: "start", time: row.start },
          { row, part: "end", time: row.end },
        ],
  );
  // Where two edges meet, the side that the pointer is on decides.
  const distance = (/** @type {Grip} */ grip) => Math.abs(xOf(grip.time) + (/end/i.test(grip.part) ? -1 : 1) - x);
  const [nearest] = edges.filter((grip) => distance(grip) <= GRIP_PX).sort((a, b) => distance(a) - distance(b));
  const row = rowsIn(timeOf(x), timeOf(x)).at(-1);
  return nearest ?? (row && y < RULER_PX + LANE_PX ? { row, part: "shift", time: row.start } : undefined);
}

/** A cut comes before a word's edge. @param {Grip} grip @param {number} time */
function snapped(grip, time) {
  const { shots, gapMs } = state.about;
  const reach = SNAP_PX * view.msPerPx;
  const isEnd = /end/i.test(grip.part);
  const words = rowsIn(time - 2000, time + 2000)
    .filter((row) => grip.part !== "shift" || row !== grip.row)
    .flatMap((row) => row.words.flatMap((word) => [word.start, word.end]));
  for (const targets of [shots.map((cut) => (grip.part === "end" ? cut - gapMs : cut)), words]) {
    const near = targets.filter(
      (each) => Math.abs(each - time) <= reach && (grip.word === undefined || each !== grip.time),
    );
    if (near.length) return near.sort((a, b) => Math.abs(a - time) - Math.abs(b - time) || (isEnd ? b - a : a - b))[0];
  }
  return null;
}

/** @param {Grip} grip @param {number} time @returns {Row} */
function proposed({ row, part, word }, time) {
  if (part === "start") return { ...row, start: Math.min(time, row.end) };
  if (part === "end") return { ...row, end: Math.max(time, row.start) };
  const by = part === "shift" ? time - row.start : 0;
  const words = row.words.map((each, number) => ({
    ...each,
    start: number === word && part === "wordStart" ? Math.min(time, each.end) : each.start + by,
    end: number === word && part === "wordEnd" ? Math.max(time, each.start) : each.end + by,
  }));
  return { ...row, start: row.start + by, end: row.end + by, words };
}

/** @param {PointerEvent} down */
function press(down) {
  if (down.button) return;
  const grip = gripAt(down);
  /** @type {number | null} */
  let time = null;
  canvas.setPointerCapture(down.pointerId);
  const move = (/** @type {PointerEvent} */ event) => {
    if (time === null && Math.abs(event.offsetX - down.offsetX) < SLIP_PX) return;
    time = grip ? Math.round(grip.time + (event.offsetX - down.offsetX) * view.msPerPx) : timeOf(event.offsetX);
    if (!grip) return seek(time);
    view.snappedTo = event.altKey ? null : snapped(grip, time);
    time = view.snappedTo ?? time;
    view.dragged = proposed(grip, time);
    redraw();
  };
  canvas.addEventListener("pointermove", move);
  canvas.onpointerup = canvas.onpointercancel = async (event) => {
    canvas.removeEventListener("pointermove", move);
    canvas.onpointerup = canvas.onpointercancel = null;
    const clicked = timeOf(down.offsetX);
    const row = grip?.row ?? rowsIn(clicked, clicked).at(-1);
    if (row && (grip || time === null))
      chooseWord(row, grip?.word ?? spokenWord(row, clicked), { focus: false, seeks: false });
    if (time === null) seek(clicked);
    else if (grip && event.type === "pointerup")
      await edit({ do: grip.part, key: grip.row.key, word: grip.word, time });
    [view.dragged, view.snappedTo] = [null, null];
    redraw();
  };
}

/** @param {KeyboardEvent} event */
function step(event) {
  const by = event.shiftKey ? 1000 : state.about.frameMs;
  const times = { ArrowLeft: now() - by, ArrowRight: now() + by, Home: 0, End: state.about.duration };
  if (!(event.key in times) || event.altKey || event.ctrlKey || event.metaKey) return;
  event.preventDefault();
  seek(times[/** @type {keyof times} */ (event.key)]);
}

export function startDragging() {
  canvas.onpointerdown = press;
  canvas.onpointermove = (event) => {
    if (event.buttons) return;
    const part = gripAt(event)?.part;
    canvas.style.cursor = part === "shift" ? "grab" : part ? "ew-resize" : "default";
  };
  canvas.addEventListener(
    "wheel",
    (event) => {
      event.preventDefault();
      if (event.ctrlKey || event.metaKey) zoom(Math.exp(-event.deltaY / 300), event.offsetX);
      else scrollTo(view.start + (event.deltaX + event.deltaY) * view.msPerPx);
    },
    { passive: false },
  );
  byId("timeline").onkeydown = (event) => {
    const direction = { ArrowUp: -1, ArrowDown: 1 }[event.key];
    if (!direction) return step(event);
    event.preventDefault();
    stepCue(direction);
  };
  byId("position").onkeydown = step;
}
