"""The captions as libass burns them, a short reel of transparent pictures at a time."""

import base64
from dataclasses import replace
from fractions import Fraction

from wordcue.core.model import Picture
from wordcue.formats.document import STAND_IN_PICTURE
from wordcue.hosts.editor.edits.draft import Draft
from wordcue.hosts.editor.stills import reduced
from wordcue.pipeline.result import Captions
from wordcue.video import system_ffmpeg
from wordcue.video.overlay import transparent

REEL_MS = 2000
FRAME_MS = 40
SAMPLE_CUES = 100  # the size of the type is chosen for all cues together, and so many stand for a film's


def reel(draft: Draft, start_ms: int, length_ms: int) -> list[tuple[int, str]]:
    """Each picture as a PNG in base 64, with the time from which it shows. No length gives one picture."""
    program, length_ms = system_ffmpeg.find_ffmpeg("The exact look"), min(length_ms, REEL_MS)
    near = [n for n, cue in enumerate(draft.cues) if cue.start_ms <= start_ms + length_ms and cue.end_ms > start_ms]
    if not near:
        return []
    sample = range(0, len(draft.cues), len(draft.cues) // SAMPLE_CUES + 1)
    chosen = {*sample, *range(max(near[0] - 2, 0), min(near[-1] + 3, len(draft.cues)))}
    track = replace(draft.track, cues=tuple(cue for n in sorted(chosen) if (cue := draft.cues[n]).lines))
    document = Captions.of(draft.about, track, draft.preset).drawn()
    picture = Picture(*reduced(draft.about.picture or STAND_IN_PICTURE), Fraction(1000, FRAME_MS))
    with system_ffmpeg.working_folder() as folder:
        drawn = transparent(document, folder, picture, start_ms / 1000, length_ms / 1000)
        job = drawn.output("%03d.png", pix_fmt="rgba", compression_level=1)
        system_ffmpeg.run(program, job.get_args(), folder, "The captions can't be drawn", leftovers=(folder,))
        pictures = [path.read_bytes() for path in sorted(folder.glob("*.png"))]
    return [
        (start_ms + index * FRAME_MS, base64.b64encode(picture).decode())
        for index, picture in enumerate(pictures)
        if not index or picture != pictures[index - 1]
    ]
