// The captions over the picture: as libass burns them, with a quick sketch until that arrives or where ffmpeg is missing.

import { ask, at, Refusal } from "./api.js";
import { byId, make } from "./dom.js";
import { isPlaying, now } from "./player.js";
import { on, rowsIn, state } from "./store.js";
import { spokenWord, wordNodes } from "./words.js";

const SETTLE_MS = 300; // after an edit, so that typing starts no drawing
const SHOWN_MS = 30; // into a word, so that it is the one that is lit
const LINE_HEIGHT = 1.15;
/** @type {Record<string, string>} */
const SIDES = { top: "start", middle: "center", bottom: "end", left: "left", centre: "center", right: "right" };
const exact = byId("exact", HTMLCanvasElement);
const sketch = byId("sketch");
/** @type {Map<string, [number, ImageBitmap][]>} */
const reels = new Map();
let [isFetching, isPossible, timer, edition, sketched] = [false, true, 0, 0, ""];
let tookMs = 0; // to draw the last reel: one that would be over by then is not asked for
/** @type {ImageBitmap | undefined} */
let drawn;

function dress() {
  const look = state.about.style;
  const size = Number(look.size_percent);
  const ofLine = (/** @type {unknown} */ percent) => `${(Number(percent) * size) / 100}cqmin`;
  const properties = {
    font: `${look.italic ? "italic" : ""} ${look.bold ? "bold" : ""} ${size / LINE_HEIGHT}cqmin "${look.font}", sans-serif`,
    "text-transform": look.capitals ? "uppercase" : "none",
    color: look.colour,
    "-webkit-text-stroke": `${ofLine(2 * Number(look.outline_percent))} ${look.outline_colour}`,
    "--ground": look.background_colour,
    "--highlight": look.highlight_colour,
    "--margin": `${look.margin_percent}%`,
  };
  for (const [name, value] of Object.entries(properties)) sketch.style.setProperty(name, String(value));
}

/** @param {Row} row @param {number} lit */
function sketchOf(row, lit) {
  const [vertical, horizontal] = (row.place ?? `${state.about.style.position} centre`).split(" ");
  const words = make("span", {}, ...wordNodes(row, true));
  words.querySelectorAll(".word")[lit]?.classList.add("lit");
  const block = make("p", { dir: row.rtl ? "rtl" : "ltr" }, make("span", {}, words));
  Object.assign(block.style, { justifyContent: SIDES[vertical], textAlign: SIDES[horizontal] });
  return block;
}

/** @param {(name: string) => boolean} isKept */
function forget(isKept) {
  for (const [name, pictures] of reels) {
    if (isKept(name)) continue;
    for (const [, picture] of pictures) picture.close();
    reels.delete(name);
  }
}

/** The reel that holds a time, or one after it. @param {number} time @param {number} [ahead] */
function reelAt(time, ahead = 0) {
  const { reelMs } = state.about;
  return `from=${(Math.floor(time / reelMs) + ahead) * reelMs}&length=${reelMs}`;
}

/** At rest one picture will do: of the cue's middle where nothing moves but its entrance. @param {number} time */
function frameAt(time) {
  const row = rowsIn(time, time).at(-1);
  const isStill = row && !state.about.karaoke && rowsIn(row.start, row.end - 1).length === 1;
  return `from=${isStill ? Math.round((row.start + row.end) / 2) : row ? Math.min(time + SHOWN_MS, row.end - 1) : time}&length=0`;
}

/** @param {string[]} names the reels that are wanted, the first soonest */
async function fetchNext(names) {
  const name = names.find((each) => !reels.has(each));
  if (!name || isFetching || !isPossible || timer || state.isGone) return;
  const [asked, began] = [edition, performance.now()];
  isFetching = true;
  try {
    /** @type {[number, string][]} */
    const files = await ask(at(`look?${name}`));
    const bytes = (/** @type {string} */ text) => Uint8Array.from(atob(text), (letter) => letter.charCodeAt(0));
    const pictures = await Promise.all(files.map(([, text]) => createImageBitmap(new Blob([bytes(text)]))));
    /** @type {[number, ImageBitmap][]} */
    const reel = files.map(([time], index) => [time, pictures[index]]);
    if (isPlaying()) tookMs = Math.min(performance.now() - began, 2 * state.about.reelMs);
    const coming = [0, 1, 2, 3, 4].map((ahead) => reelAt(now(), ahead));
    forget((each) => names.includes(each) || coming.includes(each));
    if (asked === edition) reels.set(name, reel);
  } catch (error) {
    isPossible = !(error instanceof Refusal);
    if (error instanceof Refusal) byId("stage").title = `This is a sketch of the look. ${error.message}`;
    return;
  } finally {
    isFetching = false;
  }
  show();
}

function show() {
  const time = now();
  const rows = rowsIn(time, time);
  const lit = rows.map((row) => (state.about.karaoke ? spokenWord(row, time) : -1));
  const signature = JSON.stringify([edition, lit, rows.map((row) => row.key)]);
  if (signature !== sketched) sketch.replaceChildren(...rows.map((row, index) => sketchOf(row, lit[index])));
  sketched = signature;
  const [frame, reel] = [isPlaying() ? undefined : reels.get(frameAt(time)), reels.get(reelAt(time))];
  const picture = (frame ? frame[0] : reel?.findLast(([from]) => from <= time))?.[1];
  [exact.hidden, sketch.hidden] = [!picture, Boolean(frame ?? reel)];
  if (picture && picture !== drawn) {
    Object.assign(exact, { width: picture.width, height: picture.height });
    exact.getContext("2d")?.drawImage(picture, 0, 0);
    drawn = picture;
  }
  fetchNext(isPlaying() ? [0, 1, 2].map((ahead) => reelAt(time + tookMs, ahead)) : [frameAt(time)]);
}

export function startLook() {
  on("about", dress);
  on("time", show);
  on("rows", () => {
    edition += 1;
    forget(() => false);
    clearTimeout(timer);
    timer = setTimeout(() => {
      timer = 0;
      show();
    }, SETTLE_MS);
    show();
  });
}
