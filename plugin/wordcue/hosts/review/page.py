"""The review page: one HTML file that plays the media beside its cues, and saves corrections as SRT."""

import base64
import hashlib
import html
import json
import os
import shlex
from collections import defaultdict
from collections.abc import Sequence
from importlib.resources import files
from pathlib import Path
from string import Template
from urllib.parse import quote

from wordcue.captions.check import check
from wordcue.core.notices import clock
from wordcue.core.track import Cue
from wordcue.formats.escapes import JOINER, SRT_CHARACTERS, SRT_MARKUP, one_line
from wordcue.formats.karaoke import lit_spans
from wordcue.pipeline.result import Captions

DOUBTFUL_BELOW = 0.9  # with Parakeet, a few words in a hundred


def review_page(captions: Captions, media: Path, page: Path, render_arguments: Sequence[str]) -> str:
    """The page links to the media from `page`. `render_arguments` go into the command that it suggests."""
    template, style, script = (
        files(__package__).joinpath(f"page.{kind}").read_text("utf-8") for kind in ("html", "css", "js")
    )
    data = _data(captions, media, page, render_arguments)
    return Template(template).substitute(
        title=html.escape(_printable(media.name)),
        style=style,
        script=script,
        script_hash="sha256-" + base64.b64encode(hashlib.sha256(script.encode()).digest()).decode(),
        data=json.dumps(data, separators=(",", ":")).replace("<", r"\u003c"),
    )


def _data(captions: Captions, media: Path, page: Path, render_arguments: Sequence[str]) -> dict[str, object]:
    transcript, rules = captions.transcript, captions.preset.rules
    breaches = defaultdict(list)
    frame_rate = transcript.picture.frame_rate if transcript.picture else None
    for breach in check(captions.cues, rules, frame_rate=frame_rate, shots_ms=transcript.shots_ms):
        breaches[breach.cue].append(breach.message)
    saved_name = f"{media.stem}.corrected.srt"
    return {
        "id": [media.name, transcript.duration_ms],
        "media": _link(media, page),
        "hasPicture": transcript.picture is not None,
        "language": transcript.language or "",
        "notices": transcript.notices,
        "savedName": saved_name,
        "command": shlex.join(["wordcue", "render", *render_arguments, "--edits", str(media.with_name(saved_name))]),
        "maxLineLength": rules.max_line_length,
        "maxLines": rules.max_lines,
        "srtEscapes": {"characters": SRT_CHARACTERS, "markup": SRT_MARKUP.pattern, "joiner": JOINER},
        "cues": [_cue(cue, breaches[number]) for number, cue in enumerate(captions.cues, 1)],
    }


def _cue(cue: Cue, breaches: list[str]) -> dict[str, object]:
    gaps = [("" if word.joined else " ") if index else "\n" for line in cue.lines for index, word in enumerate(line)]
    words = [
        {"gap": gap, "text": one_line(word.text), "start": start_ms, "end": end_ms}
        | ({"doubtful": True} if word.confidence < DOUBTFUL_BELOW else {})
        for word, gap, (start_ms, end_ms) in zip(cue.words, ["", *gaps[1:]], lit_spans(cue), strict=False)
    ]
    return {
        "start": cue.start_ms,
        "end": cue.end_ms,
        "clock": clock(cue.start_ms),
        "words": words,
        "breaches": breaches,
    }


def _link(media: Path, page: Path) -> str:
    """Relative, so that the two files can be moved or sent together."""
    try:
        relative = Path(os.path.relpath(media, page.parent))
    except ValueError:  # on another Windows drive
        return media.absolute().as_uri()
    return quote(os.fsencode(relative.as_posix()))


def _printable(name: str) -> str:
    return one_line(name).encode(errors="replace").decode()
