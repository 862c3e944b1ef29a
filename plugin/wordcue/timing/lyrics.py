"""Timing lyrics: every word is kept, none is added, and what had to be guessed is reported."""

from bisect import bisect_left
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from itertools import compress, pairwise

from wordcue.core.errors import WordcueError
from wordcue.core.model import Transcript, Word
from wordcue.core.notices import Notice, Span, clock, list_spans
from wordcue.timing.forced import Alignable, Found
from wordcue.timing.matching import MIN_AGREEMENT, Hit, Matcher
from wordcue.timing.order import in_order
from wordcue.timing.placing import place, runs_of, unheard_runs, usual_length_ms
from wordcue.timing.refrains import by_refrains
from wordcue.timing.script import MAX_REPORTS, Script, quote
from wordcue.timing.spreading import spread, timed

Sharpen = Callable[[Sequence[Word], Sequence[bool]], Sequence[Word]]

LONGEST_HOLD_MS = 2500  # of a note inside a line
LAST_NOTE_MS = 400
MOST_EARLIER_MS, MOST_LATER_MS = 150, 20  # than its first token, that a sung word starts
GUESSED, PLACED = 0.0, 0.5  # a word's confidence, where the audio doesn't bear it out
LEAST_HEARD_SHARE, WORDS_TO_JUDGE = 0.25, 12
SURE = 0.8  # the recogniser's confidence
UNWRITTEN_WORDS, SLACK_MS = 5, 400


def apply_lyrics(
    transcript: Transcript, lyrics: Script, audio: Alignable | None = None, sharpen: Sharpen | None = None
) -> Transcript:
    """Without `audio`, the lyrics are matched to the words that were recognised."""
    heard, language = transcript.words, transcript.language
    written = lyrics.words(language)
    end_ms = max(transcript.duration_ms or 0, heard[-1].end_ms if heard else 0)
    match = Matcher(written, language).match(heard)
    is_forced = audio is not None and audio.scorer.hears_singing
    if audio and is_forced:
        guide = [(hit.start_ms, index) for index, hit in enumerate(match.hits) if hit]
        found = audio.find(written, language, (0, end_ms), guide)
    else:
        found = _around_hits(written, match.hits, audio, language, end_ms)
    heard_count = sum(bool(each and each.is_heard) for each in found)
    if match.agreement < MIN_AGREEMENT and (not is_forced or heard_count < LEAST_HEARD_SHARE * len(written)):
        _refuse_other_song(lyrics, heard)
    if not any(found):
        raise WordcueError(f"{lyrics.name}: there is no singing to time it to. Check the media and --audio-track.")

    lines = _lines(written)
    unclear = [_is_guessed(found[line.start : line.stop]) for line in lines]
    if audio and audio.spectra and is_forced:
        found = by_refrains(written, lines, unclear, found, audio, language)
    rough = _held(written, found) if is_forced else found
    hits = [each and Hit(0, 0, each.start_ms, each.end_ms) for each in rough]
    words = in_order(_with_guesses(written, hits, end_ms), end_ms)
    if sharpen and is_forced:
        words = in_order(_halfway(words, sharpen(words, [each is not None for each in found])), end_ms)
    guessed = list(compress(lines, unclear))
    confidences = [1.0 if each and each.is_heard else PLACED for each in found]
    for line in guessed:
        confidences[line.start : line.stop] = [GUESSED] * len(line)
    words = [replace(word, confidence=confidence) for word, confidence in zip(words, confidences, strict=True)]
    # A voice with no recognised words may now have the lyrics' words.
    notices = [notice for notice in transcript.notices if notice.kind != "unheard"]
    notices += [*_guess_notices(words, guessed), *_unwritten_notices(words, heard)]
    return replace(transcript, words=tuple(words), speakers=(), notices=tuple(notices))


def _refuse_other_song(lyrics: Script, heard: Sequence[Word]) -> None:
    if sum(word.confidence >= SURE for word in heard) >= WORDS_TO_JUDGE:
        raise WordcueError(
            f"{lyrics.name}: doesn't match the singing, which begins {quote(heard)}. "
            "Check that these are this song's lyrics, in the language and letters that it is sung in."
        )


def _around_hits(
    written: Sequence[Word], hits: Sequence[Hit | None], audio: Alignable | None, language: str | None, end_ms: int
) -> list[Found | None]:
    found = [hit and Found(hit.start_ms, hit.end_ms, True, True) for hit in hits]
    for run in unheard_runs(hits) if audio else ():
        before, after = hits[run.start - 1] if run.start else None, hits[run.stop] if run.stop < len(hits) else None
        span_ms = before.end_ms if before else 0, after.start_ms if after else end_ms
        assert audio
        own = audio.find(written[run.start : run.stop], language, span_ms)
        if 2 * sum(bool(each and each.is_heard) for each in own) > len(own):
            found[run.start : run.stop] = own
    return found


def _held(written: Sequence[Word], found: Sequence[Found | None]) -> list[Found | None]:
    """A token marks where a syllable starts. The note goes on, mostly until the line's next word."""
    held: list[Found | None] = []
    for word, own, following in zip(written, found, [*found[1:], None], strict=True):
        if own:
            end_ms = own.end_ms + (LAST_NOTE_MS if word.ends_cue or not following else LONGEST_HOLD_MS)
            own = own._replace(end_ms=min(end_ms, following.start_ms) if following else end_ms)
        held.append(own)
    return held


def _halfway(rough: Sequence[Word], sharp: Sequence[Word]) -> list[Word]:
    """The boundary head learnt from speech. On singing, a start between its time and the token's beats either."""
    starts_ms = [
        old.start_ms + min(max((new.start_ms - old.start_ms) // 2, -MOST_EARLIER_MS), MOST_LATER_MS)
        for old, new in zip(rough, sharp, strict=True)
    ]
    ends_ms = [
        next_ms if word.end_ms >= after.start_ms else word.end_ms
        for word, after, next_ms in zip(sharp, sharp[1:], starts_ms[1:], strict=False)
    ]
    return list(map(timed, sharp, starts_ms, [*ends_ms, sharp[-1].end_ms]))


def _with_guesses(written: Sequence[Word], hits: Sequence[Hit | None], end_ms: int) -> list[Word]:
    """Whole lines that nothing places share the time between their neighbours, at no slower than a slow song's pace."""
    words = place(written, hits, 0, end_ms)
    for run in unheard_runs(hits):
        if run.start > 0 and run.stop < len(words) and written[run.start - 1].ends_cue and written[run[-1]].ends_cue:
            start_ms, own = words[run.start - 1].end_ms, written[run.start : run.stop]
            stop_ms = min(words[run.stop].start_ms, start_ms + 3 * sum(map(usual_length_ms, own)))
            words[run.start : run.stop] = spread(own, start_ms, stop_ms)
    return words


def _lines(words: Sequence[Word]) -> list[range]:
    return [range(*edges) for edges in pairwise([0, *(n + 1 for n, word in enumerate(words) if word.ends_cue)])]


def _is_guessed(line: Sequence[Found | None]) -> bool:
    sure = [each for each in line if each and each.is_sure]
    return 2 * len(sure) < len(line) or not any(each.is_heard for each in sure)


def _guess_notices(words: Sequence[Word], guessed: Sequence[range]) -> Iterator[Notice]:
    passages: list[Span] = []
    for before, line in zip([None, *guessed], guessed, strict=False):
        start_ms = passages.pop()[0] if before and before.stop == line.start else words[line.start].start_ms
        passages.append((start_ms, words[line[-1]].end_ms))
    if guessed:
        lines = "1 line is" if len(guessed) == 1 else f"{len(guessed)} lines are"
        more = f" and {len(passages) - MAX_REPORTS} more places" if len(passages) > MAX_REPORTS else ""
        yield Notice(
            f"{lines} timed by guess, at {list_spans(passages[:MAX_REPORTS])}{more}, "
            f"starting with {quote(words[guessed[0].start : guessed[0].stop])}. Check the timing by ear.",
            "guessed",
            [(words[line.start].start_ms, words[line[-1]].end_ms) for line in guessed],
        )


def _unwritten_notices(words: Sequence[Word], heard: Sequence[Word]) -> Iterator[Notice]:
    """Such as a chorus that is sung once more than it is written."""

    def is_bare(word: Word) -> bool:
        index = bisect_left(words, word.start_ms - SLACK_MS, key=lambda own: own.end_ms)
        return index == len(words) or words[index].start_ms > word.end_ms + SLACK_MS

    runs = [heard[run.start : run.stop] for run in runs_of([is_bare(word) for word in heard])]
    runs = [run for run in runs if sum(word.confidence >= SURE for word in run) >= UNWRITTEN_WORDS]
    for run in runs[:MAX_REPORTS]:
        message = f"Heard but not in the lyrics, so not captioned, at {clock(run[0].start_ms)}: {quote(run)}"
        yield Notice(message, "lyrics", [(run[0].start_ms, run[-1].end_ms)])
    if rest := [(run[0].start_ms, run[-1].end_ms) for run in runs[MAX_REPORTS:]]:
        yield Notice(f"Heard but not in the lyrics, so not captioned: {len(rest)} more places.", "lyrics", rest)
