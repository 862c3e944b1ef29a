"""Small captions to write, and frames drawn from them."""

import subprocess
from dataclasses import replace

import numpy as np

from wordcue.captions.presets import Preset
from wordcue.captions.style import Style
from wordcue.core.model import Transcript, Word
from wordcue.core.track import Cue
from wordcue.formats import FORMATS
from wordcue.formats.document import Document
from wordcue.formats.reading import parse_captions, whole
from wordcue.pipeline.result import Captions

MARKUP = r"{\b1} \N <script> & --> &amp; <i>x</i> {a} end\ =1+1 \h"
WORD_MS = 400


def cue(text, start_ms=0, *, joined=False, linger_ms=0):
    """Words of 400 ms each. A bar breaks the line, and an underscore is a pause as long as a word."""
    lines, time_ms = [], start_ms
    for row in text.split("|"):
        words = []
        for piece in row.split():
            if piece != "_":
                words.append(Word(piece, time_ms, time_ms + WORD_MS, joined=joined and bool(words)))
            time_ms += WORD_MS
        lines.append(tuple(words))
    return Cue(start_ms, time_ms + linger_ms, tuple(lines))


def captions(*cues, picture=None, language="en", **style):
    words = tuple(word for each in cues for word in each.words)
    return Captions(Transcript(words, language, picture=picture), cues, Preset("test", style=Style(**style)))


def frames(arguments, size, folder=None):
    """What ffmpeg draws, as RGB."""
    command = ["ffmpeg", "-v", "error", "-nostdin", *map(str, arguments), "-f", "rawvideo", "-pix_fmt", "rgb24", "-"]
    pixels = subprocess.run(command, cwd=folder, check=True, capture_output=True).stdout
    return np.frombuffer(pixels, np.uint8).reshape(-1, size[1], size[0], 3).astype(np.int16)


def drawn(path, start_s, count, *, size=(480, 270), rate=25):
    """`count` frames of a subtitle file over black, from `start_s` on."""
    source = f"color=black:size={size[0]}x{size[1]}:rate={rate}:duration={count / rate},format=rgb24"
    graph = f"setpts=PTS+{start_s}/TB,subtitles={path.name},setpts=PTS-STARTPTS"
    return frames(["-f", "lavfi", "-i", source, "-vf", graph], size, path.parent)


def lit(frame):
    """Pixels in the default highlight's yellow."""
    return (frame[..., 0] > 150) & (frame[..., 0] - frame[..., 2] > 110)


def ink(frame):
    return frame.max(axis=-1) > 150


def extent(mask):
    """Left, right, top and bottom."""
    columns, rows = np.flatnonzero(mask.any(axis=0)), np.flatnonzero(mask.any(axis=1))
    return columns[0], columns[-1], rows[0], rows[-1]


def parsed(content, name="a.txt", **options):
    return whole(parse_captions(content.encode() if isinstance(content, str) else content, name, **options))


def written(content, format, **options):
    """A file's content in another format."""
    return FORMATS[format].write(replace(Document.of_track(parsed(content).track), **options))


def shown(track, *, times=True):
    """What a viewer gets: each cue's times, side, and words with their style and speaker."""
    names = {speaker.id: speaker.name for speaker in track.speakers}
    return [
        (
            (each.start_ms, each.end_ms) if times else None,
            each.placement and (each.placement.vertical, each.placement.horizontal),
            [[(word.text, word.runs, names.get(word.speaker)) for word in line] for line in each.lines],
        )
        for each in track.cues
    ]
