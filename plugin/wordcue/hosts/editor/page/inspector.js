// The selected cue's times, speaker and place, as fields: all that dragging does, for the keyboard.

import { byId, clock, input, menu, options, parseClock } from "./dom.js";
import { edit } from "./saving.js";
import { chosenRow, on, state, tell, wordAt } from "./store.js";
import { selection } from "./typing.js";

const PARTS = /** @type {const} */ (["start", "end", "wordStart", "wordEnd"]);
const WORD_STEP_MS = 10;
const NEW_SPEAKER = "\n";

function times() {
  const row = chosenRow();
  const word = row?.words[wordAt(row, state.chosen.from)];
  return { start: row?.start, end: row?.end, wordStart: word?.start, wordEnd: word?.end };
}

function show() {
  const [row, shown] = [chosenRow(), times()];
  byId("inspector", HTMLFieldSetElement).disabled = !row;
  for (const part of PARTS) {
    const field = input(`time-${part}`);
    const text = shown[part] === undefined ? "" : clock(shown[part]);
    if (field !== document.activeElement || field.defaultValue !== text) field.value = field.defaultValue = text;
  }
  menu("speaker").value = row?.words[wordAt(row, state.chosen.from)]?.speaker ?? "";
  menu("place").value = row?.place ?? `${state.about.style.position} centre`;
}

/** @param {(typeof PARTS)[number]} part @param {number | null} time */
async function setTime(part, time) {
  const row = chosenRow();
  if (time === null) tell("toast", "Give a time such as 1:23.450.");
  else if (row) await edit({ do: part, key: row.key, word: wordAt(row, state.chosen.from), time });
  input(`time-${part}`).defaultValue = "";
  show();
}

function listSpeakers() {
  const nobody = Object.assign(new Option("Nobody", ""), { disabled: true });
  const known = options(state.about.speakers.map(({ id, name }) => [id, name]));
  menu("speaker").replaceChildren(nobody, ...known, new Option("Someone new", NEW_SPEAKER));
}

/** One selected word stands for its speaker's part of the cue; several, for themselves. */
async function assign() {
  const [chosen, row, { value }] = [selection(), chosenRow(), menu("speaker")];
  const isOneWord = row && wordAt(row, state.chosen.from) === wordAt(row, state.chosen.to - 1);
  const speaker = value === NEW_SPEAKER ? null : value;
  await edit({ do: "assign", ...chosen, ...(isOneWord ? { selected: "" } : {}), speaker });
  show();
}

export function startInspector() {
  for (const part of PARTS) {
    const field = input(`time-${part}`);
    field.title = "Up and Down nudge it";
    field.onchange = () => setTime(part, parseClock(field.value));
    field.onkeydown = (event) => {
      const [direction, time] = [{ ArrowUp: 1, ArrowDown: -1 }[event.key], times()[part]];
      if (!direction || time === undefined) return;
      event.preventDefault();
      setTime(part, Math.round(time + direction * (part.startsWith("word") ? WORD_STEP_MS : state.about.frameMs)));
    };
  }
  for (const vertical of ["Bottom", "Middle", "Top"]) {
    for (const side of ["centre", "left", "right"]) {
      menu("place").append(
        new Option(side === "centre" ? vertical : `${vertical} ${side}`, `${vertical.toLowerCase()} ${side}`),
      );
    }
  }
  menu("place").onchange = () => {
    const [vertical, horizontal] = menu("place").value.split(" ");
    edit({ do: "place", key: state.chosen.key, vertical, horizontal }).then(show);
  };
  menu("speaker").onchange = assign;
  on("about", listSpeakers);
  on("rows", show);
  on("chosen", show);
}
