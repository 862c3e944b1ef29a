// Puts the editor's parts together.

import { ask, at } from "./api.js";
import { startControls } from "./controls.js";
import { startCueList } from "./cue_list.js";
import { byId } from "./dom.js";
import { startDragging } from "./dragging.js";
import { startExport } from "./export.js";
import { startFinder } from "./find.js";
import { startInspector } from "./inspector.js";
import { startLook } from "./look.js";
import { seek, startPlayer } from "./player.js";
import { startSaving } from "./saving.js";
import { startSpeakers } from "./speakers.js";
import { startStatus } from "./status.js";
import { apply, chosenRow, on, state, tell } from "./store.js";
import { chooseAt, startTyping } from "./typing.js";
import { startWaveform } from "./waveform.js";

export async function showEditor() {
  apply(await ask(at("changes?since=0")));
  byId("opening").hidden = true;
  byId("editor").hidden = false;
  const parts = [startStatus, startPlayer, startLook, startCueList, startTyping, startWaveform, startDragging];
  for (const start of [...parts, startInspector, startFinder, startSpeakers, startExport, startControls]) start();
  for (const topic of /** @type {const} */ (["about", "rows", "status"])) tell(topic);
  // A reload comes back to the same cue.
  chooseAt(history.state ?? 0, true);
  seek(chosenRow()?.start ?? 0);
  let remembered = state.chosen.key;
  on("chosen", () => {
    if (remembered !== state.chosen.key) history.replaceState(chosenRow()?.start, "");
    remembered = state.chosen.key;
  });
  startSaving();
}
