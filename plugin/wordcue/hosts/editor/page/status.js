// What the page says of itself: whether all is saved, what went wrong, and how much is left to check.

import { at } from "./api.js";
import { byId, clock, counted, make, menu, options, setText } from "./dom.js";
import { seek } from "./player.js";
import { edit, keepUnsaved } from "./saving.js";
import { on, rowsIn, state, tell } from "./store.js";

const TOAST_MS = 5000;
const SPANS_LISTED = 8;
const GONE =
  "wordcue has stopped. Everything marked as saved is on disk. You can go on typing: this browser keeps your text, " +
  "and saves it when you run “wordcue review” on this file again.";
const HINTS = {
  typing: "Typing: Enter breaks the line, Ctrl+Enter splits the cue, Esc ends.",
  choosing: "Type to replace the selected word. Space plays, arrows move, Enter gives a cursor.",
};
let shownBanners = "";

/** @param {string} text @param {[string, () => void][]} actions */
function banner(text, ...actions) {
  const buttons = actions.map(([title, onclick]) => make("button", { type: "button", onclick }, title));
  return make("div", { className: "banner" }, make("span", {}, text), ...buttons);
}

/** @param {Typed} entry */
function strayBanner(entry) {
  const drop = () => {
    state.strays = state.strays.filter((each) => each !== entry);
    keepUnsaved();
    tell("status");
  };
  const use = async () => {
    const row = rowsIn(entry.start, entry.start).at(-1);
    if (!row) tell("toast", `There is no cue at ${clock(entry.start)} now. Insert one there first.`);
    else if (await edit({ do: "type", key: row.key, text: entry.text })) drop();
  };
  const text = `Your text for the cue at ${clock(entry.start)} was not applied, as the cue had changed or couldn't hold it: “${entry.text}”`;
  return banner(text, ["Use my text", use], ["Discard it", drop]);
}

function showBanners() {
  const { trouble, isSafe, soundError } = state.status;
  const signature = JSON.stringify([state.isGone, trouble, soundError, state.strays]);
  if (signature === shownBanners) return;
  shownBanners = signature;
  const download = () => make("a", { href: at("copy"), download: `${state.about.name}.edits.json` }).click();
  const saving = isSafe ? `${trouble}` : `Not saved. ${trouble} wordcue holds your edits, and keeps trying.`;
  byId("banners").replaceChildren(
    ...(state.isGone ? [banner(GONE)] : []),
    ...(trouble ? [banner(saving, ["Try again", () => edit({ do: "save" })], ["Download a copy", download])] : []),
    ...(soundError ? [banner(soundError)] : []),
    ...state.strays.map(strayBanner),
  );
}

function showSaved() {
  const { status, isGone, typed, isBusy } = state;
  const isLost = !status.isSafe || (isGone && typed.size > 0);
  const isWaiting = typed.size > 0 || isBusy;
  const saved = byId("saved");
  setText(saved, isLost ? "Not saved" : isWaiting ? "Saving…" : status.trouble ? "Saved elsewhere" : "Saved");
  saved.className = isLost || status.trouble ? "bad" : isWaiting ? "waiting" : "";
  saved.title = `Edits go to ${status.file}`;
  const { export: task, findingShots } = status;
  const exporting = task?.running ? `${task.stage}… ${Math.round(100 * (task.share ?? 0))}%` : "";
  setText(byId("looking"), exporting || (findingShots ? "Finding shot changes…" : ""));
  showBanners();
}

export function tally() {
  const breaches = state.rows.reduce((total, row) => total + row.breaches.length, 0);
  const doubts = state.rows.reduce((total, row) => total + row.words.filter((word) => word.doubtful).length, 0);
  return { breaches, doubts };
}

function showCounts() {
  const { breaches, doubts } = tally();
  const counts = [counted(state.rows.length, "cue"), counted(breaches, "breach", "breaches"), `${doubts} doubtful`];
  setText(byId("counts"), counts.join(" · "));
  byId("no-cues").hidden = state.rows.length > 0;
}

function showAbout() {
  const { name, notices, preset, presets } = state.about;
  document.title = `${name} – wordcue`;
  setText(byId("name"), name);
  menu("preset").replaceChildren(...options(presets));
  menu("preset").value = preset;
  byId("notices").hidden = !notices.length;
  setText(byId("notice-count"), `${counted(notices.length, "note")} on these captions`);
  const link = (/** @type {[number, number]} */ [start]) =>
    make("button", { type: "button", onclick: () => seek(start) }, clock(start, 0));
  byId("notice-list").replaceChildren(
    ...notices.map(({ text, spans }) => make("li", {}, text, ...spans.slice(0, SPANS_LISTED).map(link))),
  );
}

export function startStatus() {
  let timer = 0;
  on("toast", (message) => {
    byId("toast").textContent = message;
    clearTimeout(timer);
    timer = setTimeout(() => byId("toast").replaceChildren(), TOAST_MS);
  });
  on("status", showSaved);
  on("rows", showCounts);
  on("about", showAbout);
  on("chosen", () => setText(byId("hint"), state.isTyping ? HINTS.typing : HINTS.choosing));
  menu("preset").onchange = async () => {
    if (await edit({ do: "preset", preset: menu("preset").value })) tell("toast", "The lines are broken anew.");
    else showAbout();
  };
}
