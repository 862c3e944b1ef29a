// Chooses the screen: the start page, progress, or the editor.

import { ask, at, messageOf } from "./api.js";
import { byId, setProgress, setText } from "./dom.js";
import { showEditor } from "./editor.js";
import { icon } from "./icons.js";
import { showStart } from "./start.js";

async function showProgress() {
  byId("opening-stop").onclick = async () => {
    await ask(at("stop"), {}).catch(() => {});
    location.search = "start";
  };
  for (;;) {
    /** @type {TaskState & {name: string}} */
    const task = await ask(at("opening")); // it answers after a moment, or as soon as it is done
    setText(byId("opening-name"), task.name);
    if (task.error) throw new Error(task.error);
    if (!task.running) return;
    byId("opening").hidden = false;
    setText(byId("opening-stage"), `${task.stage}…`);
    setText(byId("opening-heard"), task.heard);
    setProgress(byId("opening-progress", HTMLProgressElement), task.share);
  }
}

async function show() {
  const wanted = new URLSearchParams(location.search);
  const work = wanted.has("start") ? null : (wanted.get("work") ?? (await ask("first")).work);
  if (!work) return showStart();
  history.replaceState(history.state, "", `?${new URLSearchParams({ work })}`);
  await showProgress();
  await showEditor();
}

for (const button of document.querySelectorAll("[data-icon]"))
  button.append(icon(button.getAttribute("data-icon") ?? ""));
show().catch((error) => {
  for (const id of ["start", "editor", "opening-progress", "opening-stage"]) byId(id).hidden = true;
  byId("opening").hidden = false;
  setText(byId("opening-error"), messageOf(error));
  setText(byId("opening-stop"), "Choose another file");
});
