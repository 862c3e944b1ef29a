"""Who speaks when, in NIST's Rich Transcription Time Marked format, which diarisation tools read."""

from wordcue.captions.dialogue import voices
from wordcue.captions.speakers import speaker_names, speakers_of
from wordcue.formats.document import Document

LONGEST_PAUSE_MS = 500  # within one stretch of speech


def write(document: Document) -> str:
    words = document.transcript.words
    names = speaker_names(speakers_of(document.transcript))
    stretches: list[tuple[str | None, int, int]] = []
    for word, voice in zip(words, voices(words), strict=True):
        if stretches and stretches[-1][0] == voice and word.start_ms - stretches[-1][2] <= LONGEST_PAUSE_MS:
            stretches[-1] = voice, stretches[-1][1], max(stretches[-1][2], word.end_ms)
        else:
            stretches.append((voice, word.start_ms, max(word.start_ms, word.end_ms)))
    return "".join(
        f"SPEAKER {_field(document.name)} 1 {start_ms / 1000:.3f} {(end_ms - start_ms) / 1000:.3f} <NA> <NA> "
        f"{_field(names.get(voice or '', 'Speaker 1'))} <NA> <NA>\n"
        for voice, start_ms, end_ms in stretches
    )


def _field(text: str) -> str:
    """Fields are parted by spaces."""
    return "_".join(text.encode(errors="replace").decode().split()) or "recording"
