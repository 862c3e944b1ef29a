"""The script that libass draws from. A burn, an overlay and a preview all get theirs here, so they look the same."""

import re
from dataclasses import replace
from pathlib import Path

import ffmpeg

from wordcue.captions.style import Style
from wordcue.core.errors import MediaError, WordcueError
from wordcue.core.model import Picture
from wordcue.core.notices import Span
from wordcue.formats import ass
from wordcue.formats.document import Document
from wordcue.formats.looks.script import Drawing
from wordcue.text.fonts import find_font
from wordcue.video.canvas import BT709_TAGS
from wordcue.video.system_ffmpeg import INSTALL_HINT, components, find_ffmpeg, run

MAX_LISTED = 8
_HINT = "Install a font that has them, such as one of Google's Noto family (apt install fonts-noto)."
_EMOJI_HINT = "Install an emoji font (apt install fonts-noto-color-emoji)."
_COLOUR_TAG = re.compile(r"(?<=\\[13]c&H)[0-9A-F]{6}")
_GREEN = r"""[Script Info]
ScriptType: v4.00+
YCbCr Matrix: None
[Events]
Format: Start, End, Text
Dialogue: 0:00:00.00,0:00:01.00,{\an7\pos(0,0)\1c&H00FF00&\1a&H00&\p1}m -99 -99 l 999 -99 999 999 -99 999
"""
_GREEN_LUMA = 159  # midway between BT.601's 145 and BT.709's 173


def ffmpeg_for(option: str, encoder: str) -> str:
    """The program, if it can draw captions and has this encoder."""
    program = find_ffmpeg(option)
    for library, kind, name in (("libass", "filters", "ass"), (encoder, "encoders", encoder)):
        if name not in components(program, kind):
            raise WordcueError(f"{program}: was built without {library}, which {option} needs. Try: {INSTALL_HINT}.")
    return program


def drawing_of(document: Document, picture: Picture, span: Span | None = None) -> Drawing:
    """On the media's own clock, and only for what shows during `span`."""
    transcript = replace(document.transcript, picture=picture)
    return ass.drawing(replace(document, transcript=transcript, start_timecode=None), span)


def font_notices(document: Document, drawing: Drawing, media: Path) -> list[str]:
    """What will look wrong. Captions that would be mostly empty boxes are refused."""
    text, notices = "".join(word.text for cue in document.cues for word in cue.words), []
    if drawing.missing:
        if 2 * sum(character in drawing.missing for character in text) > len(text):
            raise MediaError(
                media, f"no font on this machine has the captions' letters ({_listed(drawing.missing)}). {_HINT}"
            )
        notices.append(
            f"No font on this machine has {_listed(drawing.missing)}, so boxes are drawn in their place. {_HINT}"
        )
    if drawing.left_out:
        notices.append(f"No font on this machine has {_listed(drawing.left_out)}, so they are left out. {_EMOJI_HINT}")
    style = document.style
    if style.font != Style().font and not style.font_file and not find_font(style.font):  # the default has stand-ins
        notices.append(f"The font '{style.font}' isn't installed, so {drawing.font} was used. Give its file to --font.")
    return notices


def _listed(characters: frozenset[str]) -> str:
    return " ".join(sorted(characters)[:MAX_LISTED]) + (" …" if len(characters) > MAX_LISTED else "")


def for_bt709(program: str, script: str, folder: Path) -> str:
    """Older ffmpegs paint all video as BT.601, which shifts colours in HD. There, they are shifted the other way."""
    (folder / "green.ass").write_text(_GREEN, "utf-8")
    frame = ffmpeg.input("color=size=16x16:duration=0.04", f="lavfi").filter("format", "yuv420p")
    frame = frame.filter("setparams", **BT709_TAGS).filter("ass", "green.ass")
    run(program, frame.output("green.yuv", f="rawvideo").get_args(), folder, "The captions can't be drawn")
    return script if (folder / "green.yuv").read_bytes()[8 * 17] > _GREEN_LUMA else _COLOUR_TAG.sub(_shifted, script)


def _shifted(code: re.Match[str]) -> str:
    blue, green, red = bytes.fromhex(code[0])
    luma = 0.2126 * red + 0.7152 * green + 0.0722 * blue
    to_blue, to_red = (blue - luma) / 1.8556, (red - luma) / 1.5748
    levels = luma + 1.772 * to_blue, luma - 0.3441 * to_blue - 0.7141 * to_red, luma + 1.402 * to_red
    return bytes(min(max(round(level), 0), 255) for level in levels).hex().upper()
