"""A stand-in for DaVinci Resolve, written from its scripting documentation. It has only documented calls.

The documentation doesn't say where an appended subtitle file lands, so `placing` picks among what users report.
They also report that `DeleteClips` needs the Edit page, and that rendering all frames moves In and Out.
"""

import shutil
from dataclasses import dataclass, field
from fractions import Fraction
from itertools import count
from pathlib import Path

import pysubs2

_ids = count()


@dataclass
class Item:
    name: str
    start: int
    id: str = field(default_factory=lambda: str(next(_ids)))

    def GetName(self):
        return self.name

    def GetStart(self):
        return self.start

    def GetUniqueId(self):
        return self.id


class Timeline:
    def __init__(self, audio, rate, shown_rate, start_frame, start_timecode):
        self.audio, self.rate, self.start_frame, self.start_timecode = (
            audio,
            Fraction(rate),
            start_frame,
            start_timecode,
        )
        self.settings = {
            "timelineFrameRate": shown_rate,
            "timelineResolutionWidth": "1920",
            "timelineResolutionHeight": "1080",
        }
        self.tracks = {"video": [[Item("shot", start_frame)]], "subtitle": []}
        self.enabled_subtitles = 1
        self.playhead = "somewhere"
        self.marks = {"video": {"in": 24, "out": 96}, "audio": {"in": 20, "out": 96}}
        self.resolve = None
        self.refuses_to_delete = False

    def GetName(self):
        return "Cut 1/2: é"

    def GetSetting(self, name):
        return self.settings[name]

    def GetStartFrame(self):
        return self.start_frame

    def GetEndFrame(self):
        return self.start_frame + 10_000

    def GetMarkInOut(self):
        return dict(self.marks)

    def SetMarkInOut(self, mark_in, mark_out, kind="all"):
        self.marks |= {each: {"in": mark_in, "out": mark_out} for each in ("video", "audio") if kind in (each, "all")}
        return True

    def ClearMarkInOut(self):
        self.marks = {}
        return True

    def GetStartTimecode(self):
        return self.start_timecode

    def GetCurrentTimecode(self):
        return self.playhead

    def SetCurrentTimecode(self, timecode):
        self.playhead = timecode
        return True

    def GetTrackCount(self, kind):
        return len(self.tracks[kind])

    def GetItemListInTrack(self, kind, index):
        return list(self.tracks[kind][index - 1])

    def AddTrack(self, kind):
        self.tracks[kind].append([])
        return True

    def SetTrackEnable(self, kind, index, enabled):
        if enabled:
            self.enabled_subtitles = index
        return True

    def DeleteClips(self, items):
        if self.resolve.page != "edit" or self.refuses_to_delete:
            return False
        self.tracks["subtitle"] = [[item for item in track if item not in items] for track in self.tracks["subtitle"]]
        return True


class Resolve:
    """Also its own project manager, project and media pool."""

    def __init__(self, timeline, placing="keeps the opening silence"):
        self.timeline, self.placing = timeline, placing
        if timeline:
            timeline.resolve = self
        self.page = "color"
        self.settings = {"ExportVideo": True, "SelectAllFrames": False, "TargetDir": "masters", "mode": 0}
        self.presets = {"Audio Only": {"ExportVideo": False, "SelectAllFrames": False, "mode": 0}}
        self.jobs = {"the editor's": {}}
        self.pool = []
        self.render_fails = False
        self._polls_left = 0

    def GetProjectManager(self):
        return self

    GetCurrentProject = GetMediaPool = GetProjectManager

    def GetCurrentPage(self):
        return self.page

    def OpenPage(self, page):
        self.page = page
        return True

    def GetCurrentTimeline(self):
        return self.timeline

    def SetCurrentTimeline(self, timeline):
        self.timeline = timeline
        return True

    def SaveAsNewRenderPreset(self, name):
        return self.presets.setdefault(name, saved := dict(self.settings)) is saved

    def LoadRenderPreset(self, name):
        self.settings = dict(self.presets[name])
        return True

    def DeleteRenderPreset(self, name):
        return bool(self.presets.pop(name))

    def SetCurrentRenderMode(self, mode):
        self.settings["mode"] = mode
        return True

    def SetRenderSettings(self, settings):
        self.settings |= settings
        if settings.get("SelectAllFrames"):
            self.timeline.SetMarkInOut(0, 9999)
        return True

    def AddRenderJob(self):
        self.jobs["new"] = dict(self.settings)
        return "new"

    def DeleteRenderJob(self, job):
        return bool(self.jobs.pop(job))

    def StartRendering(self, jobs):
        assert jobs == ["new"]
        self._polls_left = 2
        return True

    def IsRenderingInProgress(self):
        self._polls_left -= 1
        if self._polls_left == 0:
            job = self.jobs["new"]
            assert (job["SelectAllFrames"], job["ExportVideo"], job["mode"]) == (True, False, 1)
            shutil.copy(self.timeline.audio, Path(job["TargetDir"], job["CustomName"] + ".mov"))
        return self._polls_left > 0

    def GetRenderJobStatus(self, job):
        if self.render_fails:
            return {"JobStatus": "Cancelled", "CompletionPercentage": 40}
        return {"JobStatus": "Abgeschlossen", "CompletionPercentage": 100}

    def ImportMedia(self, paths):
        self.pool += paths
        return [pysubs2.load(path) for path in paths]

    def AppendToTimeline(self, clips):
        (clip,), timeline = clips, self.timeline
        events = clip["mediaPoolItem"]
        frames = [round(event.start * timeline.rate / 1000) for event in events]
        origin = {
            "keeps the opening silence": clip["recordFrame"],
            "starts with the first caption": clip["recordFrame"] - frames[0],
            "goes after the last clip": timeline.start_frame + 5000,
        }[self.placing]
        items = [Item(event.plaintext, origin + frame) for event, frame in zip(events, frames, strict=True)]
        timeline.tracks["subtitle"][timeline.enabled_subtitles - 1] += items
        return items
