// The start page. A browser never tells where a file lies, so wordcue lists the folders.

import { ask, goTo, messageOf } from "./api.js";
import { byId, input, make, menu, options, setText } from "./dom.js";
import { icon } from "./icons.js";

/** @typedef {{name: string, path: string, kind: "folder" | "media" | "subtitles"}} Entry */
/** @typedef {{name: string, folder: string, opened: number, isThere: boolean}} Recent */

const complain = (/** @type {unknown} */ error) => setText(byId("start-error"), messageOf(error));

/** @param {object} request */
function open(request) {
  ask("open", request).then(({ work }) => goTo(work), complain);
}

function markChosen() {
  for (const button of byId("entries").querySelectorAll("button[value]")) {
    const chosen = [input("media-path").value, input("subtitles-path").value];
    button.ariaPressed = String(chosen.includes(button.getAttribute("value") ?? ""));
  }
}

/** @param {Entry} entry */
function itemOf({ name, path, kind }) {
  const button = make("button", { type: "button" }, icon(kind), make("span", { dir: "auto" }, name));
  if (kind === "folder") {
    button.ariaLabel = `${name}, folder`;
    button.onclick = () => list(path).then(() => byId("entries").querySelector("button")?.focus());
  } else {
    const field = input(`${kind}-path`);
    button.value = path;
    button.onclick = (event) => {
      field.value = field.value === path && event.detail < 2 ? "" : path;
      field.scrollLeft = field.scrollWidth;
      markChosen();
    };
    button.ondblclick = () => byId("open-form", HTMLFormElement).requestSubmit();
  }
  return make("li", {}, button);
}

/** @param {string} folder */
async function list(folder) {
  try {
    /** @type {{path: string, parent: string | null, entries: Entry[], count: number}} */
    const { path, parent, entries, count } = await ask("folder", { path: folder });
    const more =
      count > entries.length ? `${count - entries.length} more are not listed. Type the file's name in full.` : "";
    const note = entries.length ? more : "There is no video, recording or subtitle file here.";
    input("folder").value = path;
    Object.assign(byId("up"), { disabled: !parent, onclick: () => parent && list(parent) });
    byId("entries").replaceChildren(
      ...entries.map(itemOf),
      ...(note ? [make("li", { className: "quiet" }, note)] : []),
    );
    markChosen();
    complain("");
  } catch (error) {
    complain(error);
  }
}

/** @param {Recent} entry */
function recentItem(entry) {
  const when = new Date(entry.opened * 1000).toLocaleString(undefined, { dateStyle: "medium", timeStyle: "short" });
  const about = make("span", { className: "quiet" }, `${entry.isThere ? when : "Moved or deleted"} · ${entry.folder}`);
  const button = make("button", { type: "button", disabled: !entry.isThere, onclick: () => open(entry) });
  button.append(make("span", {}, entry.name), about);
  return make("li", {}, button);
}

export async function showStart() {
  byId("start").hidden = false;
  /** @type {Record<"languages" | "presets" | "places", [string, string][]> & {recent: Recent[]}} */
  const { languages, presets, places, recent } = await ask("offers");
  const preset = menu("first-preset");
  menu("language").append(...options(languages));
  preset.append(...options(presets.map(([name]) => [name, name])));
  const describe = () => setText(byId("preset-about"), presets[preset.selectedIndex][1]);
  let isNamed = false; // if not, earlier work keeps its own preset
  preset.onchange = () => {
    isNamed = true;
    describe();
  };
  describe();
  byId("places").append(
    ...places.map(([path, name]) => make("button", { type: "button", onclick: () => list(path) }, name)),
  );
  byId("recent").append(...recent.map(recentItem));
  byId("recent-card").hidden = !recent.length;
  byId("folder-form").onsubmit = (event) => {
    event.preventDefault();
    list(input("folder").value);
  };
  byId("open-form").onsubmit = (event) => {
    event.preventDefault();
    const files = { media: input("media-path").value, subtitles: input("subtitles-path").value };
    open({ ...files, language: menu("language").value, preset: isNamed ? preset.value : null });
  };
  await list(places[0][0]);
}
