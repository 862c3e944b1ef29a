"""Putting word times back into captions that someone corrected in another editor."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import accumulate, islice, pairwise

from wordcue.core.errors import WordcueError
from wordcue.core.model import Transcript, Word
from wordcue.core.notices import Notice, clock
from wordcue.core.track import Cue, Track
from wordcue.timing.matching import MIN_AGREEMENT, Hit, Matcher
from wordcue.timing.order import in_order
from wordcue.timing.placing import place, unheard_runs, usual_length_ms
from wordcue.timing.spreading import share_out, timed

FEWEST_WORDS_TO_JUDGE = 12  # fewer may simply have been rewritten


def apply_edits(transcript: Transcript, track: Track, name: str = "--edits") -> tuple[Transcript, Track]:
    """The transcript in the corrected words, and the same cues with those words' times. `name` is for messages."""
    cues = sorted((cue for cue in track.cues if cue.words), key=lambda cue: cue.start_ms)
    if not cues:
        raise WordcueError(f"{name}: there are no cues with text. Is it the right file?")
    written = [word for cue in cues for word in _roughly_timed(cue)]
    heard = transcript.words
    match = Matcher(written, transcript.language).match(heard, use_times=True)
    if match.agreement < MIN_AGREEMENT and min(len(written), len(heard)) >= FEWEST_WORDS_TO_JUDGE:
        raise WordcueError(f"{name}: hardly any words match the transcript. Give the captions that were made from it.")
    spans = [slice(*ends) for ends in pairwise(accumulate((len(cue.words) for cue in cues), initial=0))]
    end_ms = max(transcript.duration_ms or 0, *(word.end_ms for word in (*heard, *written)))
    placed = in_order(place(written, _with_new_cues(match.hits, cues, spans), 0, end_ms), end_ms)
    words = [_finished(word, hit, heard, not track.speakers) for word, hit in zip(placed, match.hits, strict=True)]
    if not track.speakers:
        words = _with_speaker_of_line(words, cues)

    new_cues, moved = [], []
    for cue, span in zip(cues, spans, strict=True):
        own = words[span]
        if not any(match.hits[span]):
            own = [timed(word, *times) for word, times in zip(own, _spread(cue), strict=True)]
        elif own[-1].end_ms <= cue.start_ms or own[0].start_ms >= cue.end_ms:
            own = _moved_into(own, cue)
            moved.append(cue)
        remaining = iter(own)
        new_cues.append(replace(cue, lines=tuple(tuple(islice(remaining, len(line))) for line in cue.lines)))
    transcript = replace(transcript, words=tuple(words), notices=(*transcript.notices, *_report(moved)))
    return transcript, replace(track, cues=tuple(new_cues), word_times=False)


def _roughly_timed(cue: Cue) -> list[Word]:
    words = cue.words
    return [
        replace(word, start_ms=cue.start_ms, end_ms=cue.end_ms, ends_cue=number == len(words))
        for number, word in enumerate(words, 1)
    ]


def _with_new_cues(hits: Sequence[Hit | None], cues: Sequence[Cue], spans: Sequence[slice]) -> list[Hit | None]:
    """A cue with no heard word, such as "[applause]", stays at its own time if no speech is in the way."""
    filled = list(hits)
    starting_at = {span.start: (cue, span) for cue, span in zip(cues, spans, strict=True)}
    for run in unheard_runs(hits):
        free_from_ms = before.end_ms if run.start and (before := hits[run.start - 1]) else 0
        after = hits[run.stop] if run.stop < len(hits) else None
        for cue, span in (starting_at[index] for index in run if index in starting_at):
            start_ms, end_ms = max(cue.start_ms, free_from_ms), min(cue.end_ms, after.start_ms if after else cue.end_ms)
            if span.stop <= run.stop and start_ms < end_ms:
                filled[span] = [Hit(0, 0, *times) for times in _spread(Cue(start_ms, end_ms, cue.lines))]
                free_from_ms = end_ms
    return filled


def _spread(cue: Cue) -> list[tuple[int, int]]:
    return share_out([usual_length_ms(word) for word in cue.words], cue.start_ms, cue.end_ms)


def _finished(word: Word, hit: Hit | None, heard: Sequence[Word], takes_speaker: bool) -> Word:
    """An untouched word keeps its confidence. One that someone typed is certain."""
    said = heard[hit.first] if hit and heard else None
    if not (hit and said and said.start_ms <= hit.end_ms and hit.start_ms <= said.end_ms):  # as in a new cue
        return replace(word, confidence=1.0, ends_cue=False)
    return replace(
        word,
        confidence=said.confidence if said.text == word.text else 1.0,
        ends_cue=False,
        speaker=said.speaker if takes_speaker else word.speaker,
        language=said.language,
    )


def _with_speaker_of_line(words: Sequence[Word], cues: Sequence[Cue]) -> list[Word]:
    """What was typed at the start of a line, such as "MAN:", is no part of the turn before."""
    remaining = iter(words)
    result = []
    for line in (list(islice(remaining, len(line))) for cue in cues for line in cue.lines):
        first = next((place for place, word in enumerate(line) if word.speaker), 0)
        result += [*(replace(word, speaker=line[first].speaker) for word in line[:first]), *line[first:]]
    return result


def _moved_into(words: Sequence[Word], cue: Cue) -> list[Word]:
    """A cue that no longer meets its speech takes its words along, or karaoke would light none of them."""
    first_ms, length_ms = words[0].start_ms, words[-1].end_ms - words[0].start_ms
    room_ms = min(length_ms, cue.end_ms - cue.start_ms)

    def moved(time_ms: int) -> int:
        return cue.start_ms + (time_ms - first_ms) * room_ms // length_ms

    return [timed(word, moved(word.start_ms), moved(word.end_ms)) for word in words]


def _report(moved: Sequence[Cue]) -> list[Notice]:
    if not moved:
        return []
    count = "1 cue is" if len(moved) == 1 else f"{len(moved)} cues are"
    message = f"{count} no longer where the words are spoken, from {clock(moved[0].start_ms)}. Your times were kept."
    return [Notice(message, "edits", ((cue.start_ms, cue.end_ms) for cue in moved))]
