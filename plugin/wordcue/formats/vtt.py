"""WebVTT. Karaoke is a timestamp before each word, and each word in an element, since bare text can't be styled."""

from wordcue.captions.style import Style
from wordcue.core.model import join_words
from wordcue.core.track import Cue
from wordcue.formats.clock import timestamp
from wordcue.formats.document import Document
from wordcue.formats.escapes import escape_vtt
from wordcue.formats.karaoke import lit_spans, marked_lines

# LF then CR is a blank line by the standard, but not to FFmpeg 5, which reads no cue after a style block of its own.
_BLANK_LINE_BEFORE_STYLE = "\n\r"


def write(document: Document) -> str:
    style, offset_ms = document.style, document.offset_ms
    setting = {"bottom": "", "middle": " line:45%", "top": f" line:{style.margin_percent:.0f}%"}[style.position]
    blocks = ["WEBVTT" + (_BLANK_LINE_BEFORE_STYLE + _style_block(style) if document.karaoke else "")]
    for cue in document.cues:
        if document.karaoke:
            lines = _karaoke_lines(cue, offset_ms)
        else:
            lines = [escape_vtt(join_words(line)) for line in cue.lines]
        times = f"{timestamp(offset_ms + cue.start_ms)} --> {timestamp(offset_ms + cue.end_ms)}"
        blocks.append("\n".join([times + setting, *lines]))
    return "\n\n".join(blocks) + "\n"


def _style_block(style: Style) -> str:
    rules = [f"color: {style.colour}", f'font-family: "{style.font}", sans-serif']
    if style.bold:
        rules.append("font-weight: bold")
    if style.has_background:
        rules.append(f"background-color: {style.background_colour}")
    return (
        f"STYLE\n::cue {{ {'; '.join(rules)}; }}\n"
        f"::cue(c:future) {{ color: {style.colour}; }}\n::cue(c:past) {{ color: {style.highlight_colour}; }}"
    )


def _karaoke_lines(cue: Cue, offset_ms: int) -> list[str]:
    marks = []
    previous_ms = cue.start_ms
    for start_ms, _ in lit_spans(cue):
        # Inner timestamps must rise strictly from the cue's start.
        stamp = f"<{timestamp(offset_ms + start_ms)}>" if start_ms > previous_ms else ""
        marks.append((f"{stamp}<c>", "</c>"))
        previous_ms = start_ms
    return marked_lines(cue, escape_vtt, marks)
