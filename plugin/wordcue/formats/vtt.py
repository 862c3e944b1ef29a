"""WebVTT."""

from wordcue.formats.clock import timestamp
from wordcue.formats.document import Document
from wordcue.formats.escapes import escape_vtt
from wordcue.model import join_words


def write(document: Document) -> str:
    blocks = ["WEBVTT"]
    for cue in document.cues:
        lines = [escape_vtt(join_words(line)) for line in cue.lines]
        blocks.append("\n".join([f"{timestamp(cue.start_ms)} --> {timestamp(cue.end_ms)}", *lines]))
    return "\n\n".join(blocks) + "\n"
