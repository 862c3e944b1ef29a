// Buttons and keys for the commands.

import { COMMANDS } from "./commands.js";
import { byId, make } from "./dom.js";
import { icon } from "./icons.js";
import { isPlaying } from "./player.js";
import { on, state } from "./store.js";

const IS_MAC = /Mac|iP/.test(navigator.platform);
const ARROWS = { ArrowLeft: "←", ArrowRight: "→", ArrowUp: "↑", ArrowDown: "↓", Escape: "Esc" };
/** @type {Map<string, HTMLButtonElement>} */
const buttons = new Map();

/** @param {string} keys */
function shown(keys) {
  const named = Object.entries(ARROWS).reduce((text, [name, sign]) => text.replace(name, sign), keys);
  return IS_MAC ? named.replace("Ctrl", "⌘").replace("Alt", "⌥") : named;
}

/** A Latin letter counts as printed, so AZERTY and Dvorak work; any other, as the key in its place. @param {KeyboardEvent} event */
function chordOf(event) {
  const isLetter = /^[a-z]$/i.test(event.key);
  const isForeign = !/^[ -~]$/.test(event.key) && /^Key/.test(event.code);
  const key =
    event.code === "Space" ? "Space" : isLetter ? event.key.toUpperCase() : isForeign ? event.code.slice(3) : event.key;
  const held = [(IS_MAC ? event.metaKey : event.ctrlKey) && "Ctrl", event.altKey && "Alt", event.shiftKey && "Shift"];
  return [...held.filter(Boolean), key].join("+");
}

/** @param {KeyboardEvent} event */
function press(event) {
  const target = /** @type {HTMLElement} */ (event.target);
  const isInList = target.matches("#cues *, body");
  const isField = target.matches("input:not([type])");
  const chord = chordOf(event);
  const isSpace = chord.endsWith("Space");
  if (event.defaultPrevented || event.isComposing || document.querySelector("dialog[open]")) return;
  if (event.key === "Process" && !(isSpace && !state.isTyping)) return; // an input method has the key
  const command = Object.values(COMMANDS).find(({ keys }) => keys?.includes(chord));
  if (!command || (command.where && !isInList) || (command.where === "words" && state.isTyping)) return;
  if (isSpace && (state.isTyping || isField || target.matches("button, select, summary, [type=checkbox]"))) return;
  if (isField && /^Ctrl\+(Shift\+)?[ZY]$/.test(chord) && target.closest("search")) return;
  event.preventDefault();
  if ((command.can?.() ?? true) || state.isBusy) command.run();
}

/** @param {string} name */
function buttonFor(name) {
  const { title, label, keys, run } = COMMANDS[name];
  const button = make("button", { type: "button", className: name === "export" ? "primary" : "", ariaLabel: title });
  button.title = keys ? `${title} (${shown(keys[0])})` : title;
  button.ariaKeyShortcuts = keys?.join(" ").replaceAll("Ctrl", IS_MAC ? "Meta" : "Control") ?? null;
  if (name !== "export") button.append(icon(COMMANDS[name].icon ?? name));
  if (label) button.append(make("span", { className: "label" }, label));
  button.onmousedown = (event) => event.preventDefault(); // the text keeps its selection, and Space goes on playing
  button.onclick = run;
  buttons.set(name, button);
  return button;
}

export function startControls() {
  for (const group of document.querySelectorAll("[data-commands]")) {
    group.append(...(group.getAttribute("data-commands") ?? "").split(" ").map(buttonFor));
  }
  for (const { title, keys = [] } of Object.values(COMMANDS)) {
    const caps = keys.flatMap((chord) => [" ", make("kbd", {}, shown(chord))]);
    byId("keys").append(make("div", {}, make("dt", {}, title), make("dd", {}, ...caps)));
  }
  document.addEventListener("keydown", press);
  let wasPlaying = false;
  const refresh = () => {
    for (const [name, button] of buttons) button.disabled = !(COMMANDS[name].can?.() ?? true);
    if (wasPlaying !== isPlaying()) buttons.get("play")?.replaceChildren(icon(wasPlaying ? "play" : "pause"));
    wasPlaying = isPlaying();
  };
  on("status", refresh);
  on("chosen", refresh);
}
