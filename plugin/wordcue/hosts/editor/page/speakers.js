// The dialog in which speakers are named and merged.

import { byId, dialog, input, make, options, setText } from "./dom.js";
import { edit } from "./saving.js";
import { hueOf, on, state } from "./store.js";

let listed = "";

/** @param {Record<string, unknown>} request */
function change(request) {
  setText(byId("speakers-error"), "");
  return edit(request, (message) => setText(byId("speakers-error"), message));
}

/** @param {{id: string, name: string}} speaker */
function itemOf({ id }) {
  const dot = make("span", { className: "voice", ariaHidden: "true" }, "●");
  dot.style.setProperty("--hue", String(hueOf(id)));
  const name = make("input", { dir: "auto", autocomplete: "off" });
  name.onchange = () => change({ do: "rename", speaker: id, name: name.value });
  const merger = make("select");
  const merge = make("button", { type: "button", disabled: true }, "Merge");
  merger.onchange = () => {
    merge.disabled = !merger.value;
  };
  merge.onclick = async () => {
    await change({ do: "mergeSpeakers", speaker: id, into: merger.value });
    input("show-names").focus();
  };
  return make("li", {}, dot, name, merger, merge);
}

/** The fields stay while the speakers do, so that the focus isn't lost between two of them. */
function show() {
  const { speakers, showsNames } = state.about;
  const [list, ids] = [byId("speaker-list"), JSON.stringify(speakers.map(({ id }) => id))];
  if (ids !== listed) list.replaceChildren(...speakers.map(itemOf));
  listed = ids;
  speakers.forEach(({ id, name }, index) => {
    const [field, merger] = [list.querySelectorAll("input")[index], list.querySelectorAll("select")[index]];
    const others = speakers.filter((other) => other.id !== id);
    if (field !== document.activeElement) field.value = name;
    field.ariaLabel = `Name of speaker ${index + 1}`;
    Object.assign(merger, { ariaLabel: `Merge ${name} into`, disabled: !others.length });
    const into = merger.value;
    merger.replaceChildren(new Option("Merge into…", ""), ...options(others.map((other) => [other.id, other.name])));
    merger.selectedIndex = others.findIndex((other) => other.id === into) + 1;
    list.querySelectorAll("button")[index].disabled = !merger.value;
  });
  byId("no-speakers").hidden = speakers.length > 0;
  Object.assign(input("show-names"), { checked: showsNames, disabled: !speakers.length });
}

export function openSpeakers() {
  setText(byId("speakers-error"), "");
  show();
  dialog("speakers").showModal();
}

export function startSpeakers() {
  input("show-names").onchange = () => change({ do: "showNames", on: input("show-names").checked });
  on("about", show);
}
