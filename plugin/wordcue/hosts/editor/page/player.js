// Sound and picture, on the captions' clock. What the browser can't play right comes decoded from wordcue.

import { at } from "./api.js";
import { byId, clock, input, menu, setText } from "./dom.js";
import { on, state, tell } from "./store.js";

const video = byId("video", HTMLVideoElement);
const still = byId("still", HTMLCanvasElement);
/** @type {number | null} */
let stopAt = null;
let isDecoded = false;
let [isFetching, stillTime, delayMs] = [false, -1, 0];

export const now = () => Math.round(video.currentTime * 1000);
export const isPlaying = () => !video.paused;

/** @param {number} time */
export function seek(time) {
  stopAt = null;
  // Cue times are rounded, so an exact one could show the frame before.
  video.currentTime = (Math.min(Math.max(time, 0), state.about.duration) + 0.49) / 1000;
  tell("time");
}

function play() {
  video.play().catch(() => {}); // a pause or a new source cuts it short
}

export function togglePlay() {
  stopAt = null;
  if (video.paused) play();
  else video.pause();
}

/** @param {number} start @param {number} end */
export function playSpan(start, end) {
  seek(start);
  stopAt = end;
  play();
}

/** @param {boolean} decoded */
function useSource(decoded) {
  const [time, wasPlaying] = [video.currentTime, isPlaying()];
  isDecoded = decoded;
  video.src = at(decoded ? "sound" : "media");
  video.currentTime = time;
  if (wasPlaying) play();
}

async function showStill() {
  if (still.hidden || isFetching || stillTime === now()) return;
  const asked = performance.now();
  [isFetching, stillTime] = [true, now()];
  try {
    const time = Math.round(stillTime + (isPlaying() ? delayMs * video.playbackRate : 0));
    const picture = await createImageBitmap(await (await fetch(at(`still?time=${time}`))).blob());
    Object.assign(still, { width: picture.width, height: picture.height });
    still.getContext("2d")?.drawImage(picture, 0, 0);
    picture.close();
    delayMs = Math.min(0.9 * delayMs + 0.1 * (performance.now() - asked), 200);
  } catch {
    if (!state.isGone) tell("toast", `The picture at ${clock(stillTime, 0)} can't be shown.`);
  }
  isFetching = false;
  if (!isPlaying()) showStill();
}

function tick() {
  if (stopAt !== null && now() >= stopAt) {
    video.pause();
    seek(stopAt - 1);
  }
  tell("time");
  if (isPlaying()) requestAnimationFrame(tick);
}

export function startPlayer() {
  const { picture, duration, isPlayable } = state.about;
  const position = input("position");
  byId("stage").style.setProperty("--aspect", String(picture.width / picture.height));
  position.max = String(duration);
  position.oninput = () => seek(position.valueAsNumber);
  menu("speed").onchange = () => {
    video.playbackRate = video.defaultPlaybackRate = Number(menu("speed").value);
  };
  video.onloadedmetadata = () => {
    still.hidden = !picture.isReal || video.videoWidth > 0;
    tell("time");
  };
  video.onerror = () => {
    if (!isDecoded) useSource(true);
    else if (!state.isGone) tell("toast", "This browser can't play the sound.");
  };
  video.onplay = video.onpause = () => {
    document.body.classList.toggle("playing", isPlaying());
    tell("status");
    tick();
  };
  video.onseeked = () => tell("time");
  byId("stage").onclick = togglePlay;
  on("time", () => {
    position.valueAsNumber = now();
    position.ariaValueText = clock(now(), 0);
    setText(byId("clock"), `${clock(now(), 2)} / ${clock(duration, 0)}`);
    showStill();
  });
  useSource(!isPlayable);
}
