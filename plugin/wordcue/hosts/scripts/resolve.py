"""Written by `wordcue install resolve`. Captions the current timeline; messages are in Workspace > Console.

This runs in Resolve's own Python, which may be as old as 3.6, so it uses only the standard library.
"""

import json
import os
import re
import subprocess
import sys
import tempfile
import time
from contextlib import ExitStack
from fractions import Fraction
from pathlib import Path
from typing import Any

LISTENING_OPTIONS: "list[str]" = []  # for `wordcue caption`, such as ["--language", "de"]
LAYOUT_OPTIONS: "list[str]" = []  # for `wordcue render`, such as ["--preset", "netflix"]

PYTHON = "@PYTHON@"
CAPTIONS_FOLDER = "@CAPTIONS_FOLDER@"
POLL_S = 0.25
NO_CONSOLE_WINDOW = 0x08000000
# Resolve puts a file's first caption where the file is dropped, so an invisible one holds the opening silence.
ANCHOR_TEXT = "\u200b"
TIMES = re.compile(r"^(\d+):(\d\d):(\d\d),(\d{3}) --> ", re.MULTILINE)


class Failure(Exception):
    """One line for the editor."""


def caption_timeline(resolve: Any) -> str:
    project = resolve.GetProjectManager().GetCurrentProject()
    timeline = project and project.GetCurrentTimeline()
    if not timeline:
        raise Failure("No timeline is open. Open one and run this again.")
    if project.IsRenderingInProgress():
        raise Failure("Resolve is rendering. Run this again when it has finished.")
    rate = frame_rate(timeline)
    with tempfile.TemporaryDirectory(prefix="wordcue-") as folder:
        audio, words = render_audio(resolve, project, Path(folder)), Path(folder, "words.json")
        print("wordcue: listening...")
        wordcue("caption", str(audio), "-o", str(words), *LISTENING_OPTIONS)
        add_picture(words, timeline, rate)
        srt = wordcue("render", str(words), "-o", "-", *LAYOUT_OPTIONS)
    starts_s = [int(h) * 3600 + int(m) * 60 + int(s) + int(ms) / 1000 for h, m, s, ms in TIMES.findall(srt)]
    if not starts_s:
        return "No speech found. Check that the dialogue's tracks aren't muted."
    path = save(with_anchor(srt, rate) if round(starts_s[0] * rate) else srt, timeline.GetName())
    project.SetCurrentTimeline(timeline)  # the editor may have opened another in the meantime
    with ExitStack() as undo:
        visit(resolve, "edit", undo)  # on other pages, DeleteClips does nothing
        place(project.GetMediaPool(), timeline, path, round(starts_s[-1] * rate))
    return f"Placed {len(starts_s)} captions from {timeline.GetStartTimecode()}. They are also in {path}."


def frame_rate(timeline: Any) -> Fraction:
    """Resolve gives 29.97 as 29.97, "29.97 DF" or 29."""
    shown = float(str(timeline.GetSetting("timelineFrameRate")).split()[0])
    is_ntsc = int(shown) in (23, 29, 47, 59, 95, 119)
    return Fraction((int(shown) + 1) * 1000, 1001) if is_ntsc else Fraction(round(shown))


def render_audio(resolve: Any, project: Any, folder: Path) -> Path:
    """The whole timeline's mix. The page, In and Out, the Deliver settings and the render queue are put back."""
    with ExitStack() as undo:
        timeline = project.GetCurrentTimeline()
        if timeline.GetMarkInOut:  # from 19.1
            undo.callback(set_marks, timeline, timeline.GetMarkInOut() or {})
        visit(resolve, "deliver", undo)
        saved = f"Before {folder.name}"
        if not project.SaveAsNewRenderPreset(saved):
            raise Failure("Resolve wouldn't save the Deliver settings, so they were not touched. Try again.")
        undo.callback(project.DeleteRenderPreset or (lambda name: None), saved)  # older versions lack it
        undo.callback(project.LoadRenderPreset, saved)
        project.LoadRenderPreset("Audio Only")
        project.SetCurrentRenderMode(1)  # one file, not one for each clip
        settings = {"SelectAllFrames": True, "ExportVideo": False, "ExportAudio": True, "CustomName": "timeline"}
        job = project.SetRenderSettings(dict(settings, TargetDir=str(folder))) and project.AddRenderJob()
        if job:
            undo.callback(project.DeleteRenderJob, job)
        if not job or not project.StartRendering([job]):
            raise Failure(
                "Resolve wouldn't render the timeline's audio. Try Audio Only on the Deliver page to see why."
            )
        while project.IsRenderingInProgress():
            time.sleep(POLL_S)
        status = project.GetRenderJobStatus(job)
    rendered = sorted(folder.glob("timeline*"))
    if status.get("CompletionPercentage") != 100 or not rendered:  # JobStatus is in the interface's language
        raise Failure(f"The audio wasn't rendered ({status.get('Error') or status.get('JobStatus')}). Run this again.")
    return rendered[0]


def visit(resolve: Any, page: str, undo: ExitStack) -> None:
    undo.callback(resolve.OpenPage, resolve.GetCurrentPage() or "edit")
    resolve.OpenPage(page)


def set_marks(timeline: Any, marks: "dict[str, dict[str, int]]") -> None:
    """Rendering all frames moves In and Out to the timeline's ends. A script can set them only as a pair."""
    if (timeline.GetMarkInOut() or {}) != marks:
        timeline.ClearMarkInOut()
        last = timeline.GetEndFrame() - timeline.GetStartFrame() - 1
        for kind, mark in marks.items():
            if mark:
                timeline.SetMarkInOut(mark.get("in", 0), mark.get("out", last), kind)


def wordcue(*args: str) -> str:
    try:
        result = subprocess.run(  # noqa: UP022
            [PYTHON, "-P", "-X", "utf8", "-m", "wordcue_cli", *args],
            stdin=subprocess.DEVNULL,
            stdout=subprocess.PIPE,
            stderr=subprocess.PIPE,
            env={name: value for name, value in os.environ.items() if name != "PYTHONHOME"},  # that is Resolve's
            creationflags=NO_CONSOLE_WINDOW if sys.platform == "win32" else 0,
        )
    except OSError as error:
        raise Failure(f"Can't start {PYTHON}. Run `wordcue install resolve --force` again.") from error
    lines = result.stderr.decode(errors="replace").strip().splitlines() or ["wordcue stopped. Run this again."]
    if result.returncode:
        raise Failure(lines[-1].replace("wordcue: ", "", 1))
    for notice in lines[:-1] if args[0] == "caption" else ():
        print("wordcue: " + notice.replace(f"{args[1]}: ", "", 1))
    return result.stdout.decode()


def add_picture(words: Path, timeline: Any, rate: Fraction) -> None:
    """The audio knows nothing of frames or cuts, but the timeline does."""
    transcript = json.loads(words.read_text(encoding="utf-8"))
    width, height = (int(timeline.GetSetting(f"timelineResolution{side}")) for side in ("Width", "Height"))
    transcript["picture"] = {"width": width, "height": height, "frame_rate": str(rate)}
    cuts = (clip.GetStart() - timeline.GetStartFrame() for clip in timeline.GetItemListInTrack("video", 1) or ())
    transcript["shots"] = [float(frame / rate) for frame in cuts if frame > 0]
    words.write_text(json.dumps(transcript), encoding="utf-8")


def with_anchor(srt: str, rate: Fraction) -> str:
    cues = [f"00:00:00,000 --> 00:00:00,{round(1000 / rate):03}\n{ANCHOR_TEXT}"]
    cues += [block.partition("\n")[2] for block in srt.strip("\n").split("\n\n")]
    return "".join(f"{number}\n{cue}\n\n" for number, cue in enumerate(cues, 1))


def save(srt: str, timeline_name: str) -> Path:
    """Under a new name each time, since Resolve doesn't read a file again that is in its media pool."""
    stem = re.sub(r"[^\w -]", "_", timeline_name)[:50]
    path = Path(CAPTIONS_FOLDER, f"{stem} {time.strftime('%Y-%m-%d %H%M%S')}.srt")
    while path.exists():
        path = path.with_name(f"{path.stem}+.srt")
    path.parent.mkdir(parents=True, exist_ok=True)
    draft = path.with_suffix(".part")
    draft.write_bytes(srt.encode())
    draft.replace(path)
    return path


def place(pool: Any, timeline: Any, path: Path, last_cue_frame: int) -> None:
    """Versions differ in where they put subtitles, so the result is read back and undone if it is wrong."""
    clips = pool.ImportMedia([str(path)])
    if not clips:
        raise Failure(f"Resolve wouldn't import {path}. Try File > Import > Subtitle.")
    before = {item.GetUniqueId() for item in subtitles(timeline)}
    track = empty_track(timeline)
    start, playhead = timeline.GetStartFrame(), timeline.GetCurrentTimecode()
    timeline.SetCurrentTimecode(timeline.GetStartTimecode())
    pool.AppendToTimeline([{"mediaPoolItem": clips[0], "recordFrame": start, "trackIndex": track}])
    timeline.SetCurrentTimecode(playhead)
    added = [item for item in subtitles(timeline) if item.GetUniqueId() not in before]
    if added and abs(max(item.GetStart() for item in added) - start - last_cue_frame) <= 1:
        if not delete(timeline, [item for item in added if item.GetName() == ANCHOR_TEXT]):
            print(f"wordcue: Resolve kept a blank caption on the first frame of subtitle track {track}. Delete it.")
        return
    first_step = "Drag" if delete(timeline, added) else "Delete the misplaced captions, then drag"
    raise Failure(
        f"This Resolve won't let a script place subtitles. {first_step} '{path.stem}' from the media pool "
        f"to the very start of subtitle track {track}."
    )


def delete(timeline: Any, items: "list[Any]") -> bool:
    """Resolve is reported to refuse a first try now and then."""
    return not items or bool(timeline.DeleteClips(items) or timeline.DeleteClips(items))


def subtitles(timeline: Any) -> "list[Any]":
    tracks = range(1, timeline.GetTrackCount("subtitle") + 1)
    return [item for track in tracks for item in timeline.GetItemListInTrack("subtitle", track) or ()]


def empty_track(timeline: Any) -> int:
    """Enabled alone, since Resolve shows one subtitle track at a time and adds to that one."""
    count = int(timeline.GetTrackCount("subtitle"))
    if not count or timeline.GetItemListInTrack("subtitle", count):
        if not timeline.AddTrack("subtitle"):
            raise Failure(f"Resolve wouldn't add a subtitle track. The captions are in {CAPTIONS_FOLDER}.")
        count += 1
    for track in range(1, count + 1):
        timeline.SetTrackEnable("subtitle", track, track == count)
    return count


if __name__ == "__main__":
    try:
        print("wordcue: " + caption_timeline(globals()["resolve"]))  # Resolve gives it to the scripts in its menu
    except (Failure, OSError) as failure:
        print(f"wordcue: {failure}")
