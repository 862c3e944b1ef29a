// The captions over the picture: as libass burns them, with a quick sketch until that arrives or where ffmpeg is missing.

import { ask, at, Refusal } from "./api.js";
import { byId, make } from "./dom.js";
import { isPlaying, now } from "./player.js";
import { on, rowsIn, state } from "./store.js";
import { spokenWord, wordNodes } from "./words.js";

const SETTLE_MS = 300; // after an edit, so that typing starts no drawing
const LINE_HEIGHT = 1.15;
/** @type {Record<string, string>} */
const SIDES = { top: "start", middle: "center", bottom: "end", left: "left", centre: "center", right: "right" };
const exact = byId("exact", HTMLCanvasElement);
const sketch = byId("sketch");
/** @type {Map<number, [number, ImageBitmap][]>} */
const reels = new Map();
let [isFetching, isPossible, timer, edition, sketched] = [false, true, 0, 0, ""];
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

/** @param {number[]} kept */
function forget(kept) {
  for (const [number, pictures] of reels) {
    if (kept.includes(number)) continue;
    for (const [, picture] of pictures) picture.close();
    reels.delete(number);
  }
}

/** @param {number} current */
async function fetchNext(current) {
  const wanted = (isPlaying() ? [current, current + 1, current + 2] : [current]).find((number) => !reels.has(number));
  if (wanted === undefined || isFetching || !isPossible || timer || state.isGone) return;
  const asked = edition;
  isFetching = true;
  try {
    /** @type {[number, string][]} */
    const files = await ask(at(`look?reel=${wanted}`));
    const bytes = (/** @type {string} */ text) => Uint8Array.from(atob(text), (letter) => letter.charCodeAt(0));
    const pictures = await Promise.all(files.map(([, text]) => createImageBitmap(new Blob([bytes(text)]))));
    forget([current - 1, current, current + 1, current + 2]);
    if (asked === edition)
      reels.set(
        wanted,
        files.map(([time], index) => [time, pictures[index]]),
      );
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
  const number = Math.floor(time / state.about.reelMs);
  const rows = rowsIn(time, time);
  const lit = rows.map((row) => (state.about.karaoke ? spokenWord(row, time) : -1));
  const signature = JSON.stringify([edition, lit, rows.map((row) => row.key)]);
  if (signature !== sketched) sketch.replaceChildren(...rows.map((row, index) => sketchOf(row, lit[index])));
  sketched = signature;
  // At rest on a cue's first frame, the picture that starts just after it is the one that has the cue.
  const pictures = reels.get(number);
  const picture = pictures?.findLast(([from]) => from <= time + (isPlaying() ? 0 : 39))?.[1];
  [exact.hidden, sketch.hidden] = [!picture || !rows.length, Boolean(pictures)];
  if (picture && picture !== drawn) {
    Object.assign(exact, { width: picture.width, height: picture.height });
    exact.getContext("2d")?.drawImage(picture, 0, 0);
    drawn = picture;
  }
  fetchNext(number);
}

export function startLook() {
  on("about", dress);
  on("time", show);
  on("rows", () => {
    edition += 1;
    forget([]);
    clearTimeout(timer);
    timer = setTimeout(() => {
      timer = 0;
      show();
    }, SETTLE_MS);
    show();
  });
}
