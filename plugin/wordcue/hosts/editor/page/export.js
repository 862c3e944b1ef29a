// The dialog that writes finished files. It replaces one only when its own button for that is pressed.

import { ask, at, messageOf, Refusal } from "./api.js";
import { byId, dialog, input, menu, setProgress, setText } from "./dom.js";
import { askSaved } from "./saving.js";
import { on, state, tell } from "./store.js";

/** @type {{kind: string, title: string, name: string, video: boolean, karaoke: boolean, lit: boolean}[]} */
let choices = [];
let isWatching = false;

const choice = () => choices.find(({ kind }) => kind === menu("export-kind").value);

/** @param {string} text @param {{isBad?: boolean, asks?: boolean}} [how] */
function say(text, { isBad = false, asks = false } = {}) {
  setText(byId("export-news"), text);
  byId("export-news").className = isBad ? "error" : "";
  byId("export-replace").hidden = !asks;
}

function showChoice() {
  const chosen = choice();
  input("export-name").value = chosen?.name ?? "";
  Object.assign(input("export-karaoke"), { disabled: !chosen?.karaoke, checked: chosen?.lit });
  input("export-timecode").disabled = Boolean(chosen?.video);
  say("");
}

/** @param {TaskState} task */
function showTask(task) {
  const bar = byId("export-progress", HTMLProgressElement);
  isWatching = task.running;
  bar.hidden = byId("export-stop").hidden = !task.running;
  byId("export-go").ariaDisabled = String(task.running);
  setProgress(bar, task.share);
  const done = task.result && [`Wrote ${task.result.path}`, ...task.result.notices].join("\n");
  const text = task.error ?? done ?? `${task.stage}…`;
  say(text, { isBad: Boolean(task.error) });
  if (!task.running && !dialog("export").open) tell("toast", text);
}

/** @param {boolean} replace */
async function start(replace) {
  const { kind, karaoke, video } = choice() ?? {};
  const isLit = input("export-karaoke").checked;
  const options = {
    karaoke: karaoke && isLit !== choice()?.lit ? isLit : null,
    timecode: video ? null : input("export-timecode").value.trim(),
  };
  say("");
  try {
    const task = await askSaved("export", { kind, name: input("export-name").value, replace, ...options });
    state.status.export = task;
    showTask(task);
  } catch (error) {
    const asks = error instanceof Refusal && error.kind === "exists";
    say(asks ? `${error.message} Replace it, or give another name.` : messageOf(error), { isBad: true, asks });
  }
}

export async function openExport() {
  try {
    choices = await ask(at("exports"));
  } catch (error) {
    return tell("toast", messageOf(error));
  }
  const kinds = menu("export-kind");
  const was = kinds.value;
  kinds.replaceChildren(...choices.map(({ kind, title }) => new Option(title, kind, false, kind === was)));
  setText(byId("export-folder"), `In ${state.about.folder}`);
  if (!isWatching) showChoice();
  dialog("export").showModal();
}

export function startExport() {
  menu("export-kind").onchange = showChoice;
  input("export-name").oninput = () => say("");
  byId("export-form").onsubmit = (event) => {
    event.preventDefault();
    start(false);
  };
  byId("export-replace").onclick = () => {
    byId("export-go").focus();
    start(true);
  };
  byId("export-stop").onclick = () => ask(at("stop"), {}).catch((error) => say(messageOf(error), { isBad: true }));
  byId("export-close").onclick = () => dialog("export").close();
  on("status", () => {
    const task = state.status.export;
    if (task && (isWatching || task.running)) showTask(task);
  });
}
