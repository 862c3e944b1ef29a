"""Captions and speakers' turns, in the shapes that Whisper's and OpenAI's clients read. Times are in seconds."""

import math
import zlib
from collections.abc import Iterator, Sequence
from statistics import fmean
from string import ascii_uppercase

from wordcue import Cue, Transcript, Word
from wordcue.core.model import join_words
from wordcue.text.sentences import closer, peel

LEAST_CONFIDENCE = 1e-6
LONG_PAUSE_MS = 2000
LONG_TURN_MS = 20_000

Json = dict[str, object]


def whisper_segments(cues: Sequence[Cue], *, with_words: bool = False) -> list[Json]:
    """Clients make a subtitle of each segment, so segments are cues. Whisper's own fields get neutral values."""
    segments = []
    for number, cue in enumerate(cues):
        text = join_words(cue.words)
        segment: Json = {
            "id": number,
            "seek": 0,
            "start": cue.start_ms / 1000,
            "end": cue.end_ms / 1000,
            "text": text,
            "tokens": [],
            "temperature": 0.0,
            "avg_logprob": fmean(math.log(max(word.confidence, LEAST_CONFIDENCE)) for word in cue.words),
            "compression_ratio": len(text.encode()) / len(zlib.compress(text.encode())),
            "no_speech_prob": 0.0,
        }
        if with_words:  # Whisper's words carry the space before them, and clients join them with none
            segment["words"] = [
                timed_word(word) | {"word": " " * (not word.joined) + word.text, "probability": word.confidence}
                for word in cue.words
            ]
        segments.append(segment)
    return segments


def timed_word(word: Word) -> Json:
    return {"word": word.text, "start": word.start_ms / 1000, "end": word.end_ms / 1000}


def diarized_segments(transcript: Transcript) -> list[Json]:
    """One speaker each. A speaker without a name is a letter, in order of appearance."""
    names = {speaker.id: speaker.name for speaker in transcript.speakers}
    appearing = dict.fromkeys(word.speaker for word in transcript.words)
    labels = {each: names.get(each or "") or _letters(index) for index, each in enumerate(appearing)}
    return [
        {
            "type": "transcript.text.segment",
            "id": f"seg_{number}",
            "speaker": labels[words[0].speaker],
            "start": words[0].start_ms / 1000,
            "end": words[-1].end_ms / 1000,
            "text": join_words(words),
        }
        for number, words in enumerate(_turns(transcript.words))
    ]


def _turns(words: Sequence[Word]) -> Iterator[Sequence[Word]]:
    """A turn is also parted at a long pause, and a long one at the next end of a sentence."""
    first = 0
    for index in range(1, len(words)):
        last, word = words[index - 1], words[index]
        is_long = last.end_ms - words[first].start_ms > LONG_TURN_MS and closer(peel(last.text)[2]) == "."
        if word.speaker != last.speaker or word.start_ms - last.end_ms > LONG_PAUSE_MS or is_long:
            yield words[first:index]
            first = index
    if words:
        yield words[first:]


def _letters(index: int) -> str:
    """A to Z, and then AA."""
    return (_letters(index // 26 - 1) if index >= 26 else "") + ascii_uppercase[index % 26]
