"""Where the recogniser wrote nothing or was unsure, the script's own words are looked for in the audio."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from itertools import pairwise
from statistics import fmean
from typing import NamedTuple

from wordcue.core.model import Transcript, Word
from wordcue.core.notices import Notice, Span, clock
from wordcue.timing.forced import Alignable, Found
from wordcue.timing.lyrics import GUESSED, SURE, Sharpen
from wordcue.timing.matching import MIN_AGREEMENT, Match, Matcher
from wordcue.timing.order import in_order
from wordcue.timing.placing import unheard_runs, usual_length_ms
from wordcue.timing.script import MAX_REPORTS, MAX_STRAY_WORDS, Script, quote, unspoken_runs
from wordcue.timing.script_speakers import true_labels
from wordcue.timing.spreading import spread, timed
from wordcue.timing.units import SENTENCE_END, seam_before

LONGEST_PASSAGE_WORDS = 600
HEARD_SHARE = 0.6  # of a sentence's words, for the audio to bear it out
FASTEST, SLOWEST = 0.4, 4.0  # the time that a passage may take, against the usual
EARLY_MS = 80  # a word's first token may come before its true start


class _Gap(NamedTuple):
    """Words of the script that would be left out, and what was heard between their neighbours."""

    written: Sequence[Word]
    heard: Sequence[Word]
    span_ms: Span


Sentences = list[list[Word]]


def settle_doubts(
    transcript: Transcript, script: Script, audio: Alignable | None = None, sharpen: Sharpen | None = None
) -> Transcript:
    """The transcript with the script's words in those places, as if they had been heard."""
    language = transcript.language
    written = script.words(language, true_labels(script.lines, transcript.words, language))
    matcher = Matcher(written, language)
    match = matcher.match(transcript.words)
    if audio:
        transcript, found = _filled(transcript, written, match, lambda gap: _borne_out(gap, audio, language), sharpen)
        match = matcher.match(transcript.words) if found else match
    transcript, guesses = _filled(transcript, written, match, lambda gap: _guessed(gap, audio, language), sharpen)
    return replace(transcript, notices=(*transcript.notices, *_notices(guesses)))


def _filled(
    transcript: Transcript,
    written: Sequence[Word],
    match: Match,
    fill: Callable[[_Gap], Sentences],
    sharpen: Sharpen | None,
) -> tuple[Transcript, Sentences]:
    """With the sentences that `fill` gives in place of the words heard at their times, and those sentences."""
    heard, language = transcript.words, transcript.language
    if match.agreement < MIN_AGREEMENT:
        return transcript, []
    hits, end_ms = match.hits, max(transcript.duration_ms or 0, heard[-1].end_ms)
    left_out = {index for run in unspoken_runs(written, hits, language) for index in run}
    filled: Sentences = []
    replaced: set[int] = set()
    for run in unheard_runs(hits):
        if left_out.isdisjoint(run) or len(run) > LONGEST_PASSAGE_WORDS:
            continue
        before, after = hits[run.start - 1] if run.start else None, hits[run.stop] if run.stop < len(hits) else None
        between = range(before.last + 1 if before else 0, after.first if after else len(heard))
        span_ms = max(before.end_ms - EARLY_MS, 0) if before else 0, after.start_ms if after else end_ms
        for words in fill(_Gap(written[run.start : run.stop], heard[between.start : between.stop], span_ms)):
            under = [index for index in between if words[0].start_ms <= heard[index].middle_ms <= words[-1].end_ms]
            voice = heard[under[0] if under else max(between.start - 1, 0)].speaker
            filled.append([replace(word, speaker=voice, ends_cue=False) for word in words])
            replaced.update(under)
    if not filled:
        return transcript, []
    entries = [(word, False) for index, word in enumerate(heard) if index not in replaced]
    entries = sorted(entries + [(word, True) for words in filled for word in words], key=lambda pair: pair[0].start_ms)
    ordered = in_order([word for word, _ in entries], end_ms)
    if sharpen:
        ordered = in_order(sharpen(ordered, [is_rough for _, is_rough in entries]), end_ms)
    return replace(transcript, words=tuple(ordered)), filled


def _borne_out(gap: _Gap, audio: Alignable, language: str | None) -> Sentences:
    """Those of the sentences that the audio holds. A title or a stage direction among them is still left out."""
    written = [
        replace(word, ends_cue=word.ends_cue or seam_before(gap.written, index + 1, language) == SENTENCE_END)
        for index, word in enumerate(gap.written)
    ]
    found = audio.find(written, language, gap.span_ms)
    edges = [0, *(index + 1 for index, word in enumerate(written) if word.ends_cue)]
    return [
        _at(written[start:stop], own)
        for start, stop in pairwise(edges)
        if all(own := found[start:stop]) and fmean(bool(each and each.is_heard) for each in own) >= HEARD_SHARE
    ]


def _guessed(gap: _Gap, audio: Alignable | None, language: str | None) -> Sentences:
    """All of the words, if those heard in their place are doubtful and there is time to say them."""
    if not gap.heard or fmean(word.confidence for word in gap.heard) >= SURE:
        return []
    usual_ms, heard_ms = sum(map(usual_length_ms, gap.written)), (gap.heard[0].start_ms, gap.heard[-1].end_ms)
    is_scrap = heard_ms[1] - heard_ms[0] < FASTEST * usual_ms  # most of it went unheard, or it is something else
    start_ms, end_ms = gap.span_ms if is_scrap and len(gap.heard) > MAX_STRAY_WORDS else heard_ms
    spoken_ms = sum(word.end_ms - word.start_ms for word in gap.heard)
    if end_ms - start_ms < FASTEST * usual_ms or spoken_ms > SLOWEST * usual_ms:
        return []
    found = audio.find(gap.written, language, (start_ms, end_ms)) if audio else [None]
    words = _at(gap.written, found) if all(found) else spread(gap.written, start_ms, end_ms)
    words[0] = replace(words[0], start_ms=min(words[0].start_ms, heard_ms[0]))
    words[-1] = replace(words[-1], end_ms=max(words[-1].end_ms, heard_ms[1]))
    return [[replace(word, confidence=GUESSED) for word in words]]


def _at(words: Sequence[Word], found: Sequence[Found | None]) -> list[Word]:
    return [timed(word, each.start_ms, each.end_ms) for word, each in zip(words, found, strict=True) if each]


def _notices(guesses: Sentences) -> Iterator[Notice]:
    heading = "Too unclear to check, so the script's words are timed by guess"
    spans_ms = [(words[0].start_ms, words[-1].end_ms) for words in guesses]
    for words, span_ms in zip(guesses[:MAX_REPORTS], spans_ms, strict=False):
        yield Notice(f"{heading}, at {clock(span_ms[0])}: {quote(words)}", "guessed", [span_ms])
    if rest := spans_ms[MAX_REPORTS:]:
        yield Notice(f"{heading}: {len(rest)} more places.", "guessed", rest)
