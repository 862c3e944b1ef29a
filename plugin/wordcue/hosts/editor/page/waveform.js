// Draws the timeline: the sound, with cues above it, words below it, and the picture's cuts through it.

import { at } from "./api.js";
import { bisect, byId, clock } from "./dom.js";
import { isPlaying, now } from "./player.js";
import { chosenRow, on, rowsIn, state, wordAt } from "./store.js";

export const RULER_PX = 18;
export const LANE_PX = 22;
const WORDS_BELOW_MS_PER_PX = 30;
const TICKS_MS = [100, 200, 500, 1000, 2000, 5000, 10_000, 30_000, 60_000, 300_000, 600_000, 1_800_000, 3_600_000];
const COLOURS = /** @type {const} */ ([
  "text",
  "quiet",
  "line",
  "accent",
  "chosen",
  "bad",
  "doubt",
  "wave",
  "panel",
  "page",
  "good",
]);

export const canvas = byId("wave", HTMLCanvasElement);
const pen = /** @type {CanvasRenderingContext2D} */ (canvas.getContext("2d"));
export const view = {
  start: 0,
  msPerPx: 6,
  /** A cue as it would be if the drag ended now. @type {Row | null} */ dragged: null,
  /** @type {number | null} */ snappedTo: null,
};
let peaks = new Uint8Array();
let [loudest, isFetching, isDue] = [1, false, false];
let colours = /** @type {Record<(typeof COLOURS)[number], string>} */ ({});

export const xOf = (/** @type {number} */ time) => (time - view.start) / view.msPerPx;
export const timeOf = (/** @type {number} */ x) => Math.round(view.start + x * view.msPerPx);
export const showsWords = () => view.msPerPx < WORDS_BELOW_MS_PER_PX;
const lastTime = () => Math.max(state.about.duration, state.rows.at(-1)?.end ?? 0);

/** @param {number} start */
export function scrollTo(start) {
  view.start = Math.max(Math.min(start, lastTime() - 0.9 * canvas.clientWidth * view.msPerPx), 0);
  redraw();
}

/** @param {number} factor @param {number} [x] the place that stays still; by default, the playhead */
export function zoom(factor, x = Math.min(Math.max(xOf(now()), 0), canvas.clientWidth)) {
  const time = timeOf(x);
  view.msPerPx = Math.max(Math.min(view.msPerPx / factor, Math.max((1.1 * lastTime()) / canvas.clientWidth, 10)), 0.5);
  scrollTo(time - x * view.msPerPx);
}

export function redraw() {
  if (!isDue) requestAnimationFrame(draw);
  isDue = true;
}

function readColours() {
  const pairs = COLOURS.map((name) => {
    canvas.style.color = `var(--${name})`;
    return [name, getComputedStyle(canvas).color];
  });
  colours = Object.fromEntries(pairs);
  redraw();
}

/** @param {string} colour @param {number} x @param {number} y @param {number} width @param {number} height */
function box(colour, x, y, width, height, opacity = 1) {
  [pen.fillStyle, pen.globalAlpha] = [colour, opacity];
  pen.fillRect(x, y, width, height);
  pen.globalAlpha = 1;
}

/** @param {string} text @param {string} colour @param {number} left @param {number} right @param {number} y @param {boolean} [isRtl] */
function label(text, colour, left, right, y, isRtl = false) {
  const from = Math.max(left, 0);
  if (right - from < 14) return;
  pen.save();
  pen.beginPath();
  pen.rect(from, y, right - from - 3, LANE_PX);
  pen.clip();
  [pen.fillStyle, pen.direction, pen.textAlign] = [colour, isRtl ? "rtl" : "ltr", isRtl ? "right" : "left"];
  pen.fillText(text, isRtl ? Math.min(right, canvas.clientWidth) - 6 : from + 5, y + LANE_PX / 2 + 1);
  pen.restore();
}

/** @param {number} width */
function drawRuler(width) {
  const step = TICKS_MS.find((ms) => ms / view.msPerPx > 80) ?? 36_000_000;
  box(colours.page, 0, 0, width, RULER_PX);
  for (let time = Math.ceil(view.start / step) * step; xOf(time) < width; time += step) {
    box(colours.line, xOf(time), 0, 1, RULER_PX);
    pen.fillStyle = colours.quiet;
    pen.fillText(clock(time, step < 1000 ? 1 : 0), xOf(time) + 4, RULER_PX / 2 + 1);
  }
}

/** @param {number} width @param {number} top @param {number} bottom */
function drawSound(width, top, bottom) {
  const perPx = view.msPerPx / state.about.peakMs;
  const [stride, origin] = [Math.ceil(perPx / 32), Math.floor(view.start / view.msPerPx)];
  pen.fillStyle = colours.wave;
  for (let x = 0; x < width; x++) {
    const first = Math.floor((origin + x) * perPx);
    if (first >= peaks.length) break;
    let peak = peaks[first];
    for (let index = first; index < Math.min(first + perPx, peaks.length); index += stride)
      peak = Math.max(peak, peaks[index]);
    const size = Math.max((peak / loudest) ** 1.5 * (bottom - top), 1);
    pen.fillRect(x, (top + bottom - size) / 2, 1, size);
  }
}

/** @param {Row} row @param {number} height */
function drawCue(row, height) {
  const [left, right, isChosen] = [xOf(row.start), xOf(row.end), row.key === state.chosen.key];
  const [colour, width] = [row.breaches.length ? colours.bad : colours.accent, Math.max(right - left, 1)];
  box(colour, left, RULER_PX, width, height - RULER_PX, isChosen ? 0.15 : 0.06);
  box(colour, left, RULER_PX, width, LANE_PX, isChosen ? 1 : 0.2);
  for (const x of width > 8 ? [left, right - 1 - Number(isChosen)] : []) {
    box(colour, x, RULER_PX, isChosen ? 2 : 1, height - RULER_PX, isChosen ? 1 : 0.5);
  }
  label(row.text.replaceAll("\n", " "), isChosen ? colours.panel : colours.text, left, right, RULER_PX, row.rtl);
  if (!showsWords()) return;
  const picked = isChosen ? wordAt(row, state.chosen.from) : -1;
  row.words.forEach((word, number) => {
    const [from, to, y] = [xOf(word.start), xOf(word.end), height - LANE_PX - 2];
    const ground = number === picked ? colours.accent : word.doubtful ? colours.doubt : colours.quiet;
    box(
      ground,
      from + 0.5,
      y,
      Math.max(to - from - 1, 1),
      LANE_PX,
      number === picked ? 1 : word.doubtful ? 0.35 : 0.18,
    );
    label(word.text, number === picked ? colours.panel : colours.text, from - 2, to + 2, y, row.rtl);
  });
}

function draw() {
  const { clientWidth: width, clientHeight: height } = canvas;
  const [end, { shots }] = [timeOf(width), state.about];
  isDue = false;
  const size = { width: Math.round(width * devicePixelRatio), height: Math.round(height * devicePixelRatio) };
  if (size.width === canvas.width && size.height === canvas.height) pen.reset();
  else Object.assign(canvas, size);
  Object.assign(canvas.dataset, { start: view.start, msPerPx: view.msPerPx });
  pen.scale(devicePixelRatio, devicePixelRatio);
  Object.assign(pen, { font: `12px ${getComputedStyle(canvas).fontFamily}`, textBaseline: "middle" });
  drawRuler(width);
  drawSound(width, RULER_PX + LANE_PX + 4, height - LANE_PX - 6);
  for (const row of rowsIn(view.start, end)) drawCue(row.key === view.dragged?.key ? view.dragged : row, height);
  for (let index = bisect(shots.length, (each) => shots[each] >= view.start); shots[index] < end; index++) {
    box(colours.good, xOf(shots[index]) - 0.5, RULER_PX - 6, 1.5, showsWords() ? height : 6);
    if (showsWords()) box(colours.good, xOf(shots[index]) - 3, RULER_PX - 6, 6.5, 6);
  }
  if (view.snappedTo !== null) box(colours.doubt, xOf(view.snappedTo) - 1, 0, 2, height);
  box(colours.text, xOf(now()) - 0.75, 0, 1.5, height);
  box(colours.text, xOf(now()) - 4, 0, 8, 5);
}

/** @param {number} time */
function bringIntoView(time) {
  const share = xOf(time) / canvas.clientWidth;
  if (!view.dragged && (share < 0 || share > 0.92)) {
    scrollTo(time - (isPlaying() ? 0.08 : 0.3) * canvas.clientWidth * view.msPerPx);
  }
  redraw();
}

async function fetchPeaks() {
  if (isFetching || state.isGone || state.status.peaks <= peaks.length) return;
  isFetching = true;
  const response = await fetch(at(`peaks?from=${peaks.length}`)).catch(() => null);
  const more = new Uint8Array(response?.ok ? await response.arrayBuffer() : new ArrayBuffer(0));
  const all = new Uint8Array(peaks.length + more.length);
  all.set(peaks);
  all.set(more, peaks.length);
  [peaks, loudest, isFetching] = [all, more.reduce((most, peak) => Math.max(most, peak), loudest), false];
  canvas.dataset.peaks = String(peaks.length);
  redraw();
}

export function startWaveform() {
  const timeline = byId("timeline");
  timeline.ariaValueMax = String(state.about.duration);
  readColours();
  matchMedia("(prefers-color-scheme: dark)").addEventListener("change", readColours);
  new ResizeObserver(redraw).observe(canvas);
  on("rows", redraw);
  on("status", fetchPeaks);
  let shownKey = 0;
  on("chosen", () => {
    const row = chosenRow();
    if (row && row.key !== shownKey && !isPlaying() && (xOf(row.end) < 0 || xOf(row.start) > canvas.clientWidth)) {
      bringIntoView(row.start);
    }
    shownKey = state.chosen.key;
    redraw();
  });
  on("time", () => {
    if (!isPlaying()) Object.assign(timeline, { ariaValueNow: now(), ariaValueText: clock(now()) });
    bringIntoView(now());
  });
}
