"""A picture of the captions on one frame, or of several looks side by side."""

import math
from collections.abc import Mapping
from pathlib import Path

import ffmpeg

from wordcue.captions.style import Style
from wordcue.core.model import Picture, Word
from wordcue.core.track import Cue, Placement, Track
from wordcue.formats.document import Document
from wordcue.formats.karaoke import lit_spans
from wordcue.video import system_ffmpeg
from wordcue.video.canvas import Canvas
from wordcue.video.drawing import drawing_of, font_notices
from wordcue.video.overlay import at_time, png_of
from wordcue.video.system_ffmpeg import Node

SHEET_WIDTH_PX = 2400
TILE_GAP_PX = 8
FIRST_CUES = 12
SETTLED_MS = 170  # by then a word has finished its entrance
LABEL = Style(
    "Montserrat SemiBold",
    size_percent=6,
    outline_percent=0,
    shadow_percent=0,
    background_colour="#000000B0",
    corner_percent=30,
)


def telling_moment_ms(cues: tuple[Cue, ...]) -> int:
    """In one of the fullest early cues, while a word near its middle is said."""
    cue = max(cues[:FIRST_CUES], key=lambda cue: (cue.kind != "sound", len(cue.text)))
    spans = lit_spans(cue) or [(cue.start_ms, cue.end_ms)]
    middle = spans[len(spans) // 3 : len(spans) * 2 // 3 + 1]
    start_ms, end_ms = max(middle, key=lambda span: span[1] - span[0])
    return min(start_ms + SETTLED_MS, (start_ms + end_ms) // 2 + 20, cue.end_ms - 10)


def preview(
    documents: Mapping[str, Document], media: Path, time_ms: int, background: Path | None = None
) -> tuple[bytes, tuple[str, ...]]:
    """A PNG, and what the user should be told. One document fills it, and several make a sheet with their names."""
    program, canvas = system_ffmpeg.find_ffmpeg("--preview"), Canvas.of(media, background)
    picture, notices, tiles = canvas.picture, [], []
    columns = math.ceil(len(documents) / (2 if picture.height_px > picture.width_px else 3))
    with system_ffmpeg.working_folder() as folder:
        frame = canvas.frame(program, folder, time_ms / 1000).filter("trim", end_frame=1)
        if len(documents) > 1:
            frame = frame.filter("scale", SHEET_WIDTH_PX // columns, -2, flags="area")
        frames = at_time(frame.filter("format", "rgb24"), time_ms / 1000).filter_multi_output("split")
        for index, (name, document) in enumerate(documents.items()):
            drawing = drawing_of(document, picture, (time_ms, time_ms))
            notices += font_notices(document, drawing, media)
            tile = _drawn(frames[index], drawing.script, folder / f"{index}.ass")
            if len(documents) > 1:
                tile = _drawn(tile, _label(name, picture, time_ms), folder / f"{index}-name.ass")
            tiles.append(tile)
        sheet = ffmpeg.concat(*(tile.filter("setpts", "0") for tile in tiles))
        sheet = sheet.filter("tile", f"{columns}x{math.ceil(len(tiles) / columns)}", padding=TILE_GAP_PX)
        return png_of(program, sheet, folder, "rgb24"), tuple(dict.fromkeys(notices))


def _drawn(frame: Node, script: str, path: Path) -> Node:
    path.write_bytes(script.encode())
    return frame.filter("ass", path.name)


def _label(name: str, picture: Picture, time_ms: int) -> str:
    cue = Cue(0, time_ms + 1000, ((Word(name, 0, 1),),), placement=Placement("top", "left", 3, 3))
    return drawing_of(Document(Document.of_track(Track((cue,))).transcript, Track((cue,)), LABEL), picture).script
