"""Where the recogniser wrote nothing or was unsure, the script's own words are looked for in the audio."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import pairwise
from statistics import fmean

from wordcue.core.model import Transcript, Word
from wordcue.core.notices import Notice, Span, clock
from wordcue.timing.forced import Alignable
from wordcue.timing.lyrics import GUESSED, SURE, Sharpen
from wordcue.timing.matching import MIN_AGREEMENT, Hit, Matcher
from wordcue.timing.order import in_order
from wordcue.timing.placing import unheard_runs, usual_length_ms
from wordcue.timing.script import MAX_REPORTS, Script, quote, unspoken_runs
from wordcue.timing.script_speakers import true_labels
from wordcue.timing.spreading import spread, timed
from wordcue.timing.units import SENTENCE_END, seam_before

LONGEST_PASSAGE_WORDS = 600
HEARD_SHARE = 0.6  # of a sentence's words, for the audio to bear it out
PACE = (0.4, 4.0)  # the time that a passage may take, against the usual
EARLY_MS = 80  # a word's first token may come before its true start


def settle_doubts(
    transcript: Transcript, script: Script, audio: Alignable | None = None, sharpen: Sharpen | None = None
) -> Transcript:
    """The transcript with the script's words in those places, as if they had been heard."""
    heard, language = transcript.words, transcript.language
    written = script.words(language, true_labels(script.lines, heard, language))
    match = Matcher(written, language).match(heard)
    if match.agreement < MIN_AGREEMENT:
        return transcript
    hits, end_ms = match.hits, max(transcript.duration_ms or 0, heard[-1].end_ms)
    words: list[tuple[Word, bool]] = []  # and whether the boundary head has yet to see it
    guesses: list[Sequence[Word]] = []
    taken = 0
    for run in _missed(written, hits, language):
        before, after = hits[run.start - 1] if run.start else None, hits[run.stop] if run.stop < len(hits) else None
        first, stop = before.last + 1 if before else 0, after.first if after else len(heard)
        rivals, own = heard[first:stop], written[run.start : run.stop]
        if first > stop or len(own) > LONGEST_PASSAGE_WORDS:
            continue
        span_ms = max(before.end_ms - EARLY_MS, 0) if before else 0, after.start_ms if after else end_ms
        settled = _borne_out(own, rivals, audio, language, span_ms) if audio else []
        if not settled and _is_doubtful(rivals) and _fits(own, rivals):
            guess = spread(own, rivals[0].start_ms, rivals[-1].end_ms)
            guesses.append(settled := [replace(word, confidence=GUESSED) for word in guess])
        if settled:
            voice = (rivals or heard[max(first - 1, 0) :])[0].speaker
            others = [word for word in rivals if not settled[0].start_ms <= word.middle_ms <= settled[-1].end_ms]
            kept = [(word, False) for word in others if not _is_doubtful([word]) or not _is_doubtful(rivals)]
            fresh = [(replace(word, speaker=voice, ends_cue=False), True) for word in settled]
            words += [(word, False) for word in heard[taken:first]]
            words += sorted([*fresh, *kept], key=lambda pair: pair[0].start_ms)
            taken = stop
    if not words:
        return transcript
    words += [(word, False) for word in heard[taken:]]
    ordered = in_order([word for word, _ in words], end_ms)
    if sharpen:
        ordered = in_order(sharpen(ordered, [is_rough for _, is_rough in words]), end_ms)
    return replace(transcript, words=tuple(ordered), notices=(*transcript.notices, *_notices(guesses)))


def _missed(written: Sequence[Word], hits: Sequence[Hit | None], language: str | None) -> Iterator[range]:
    """The runs without hits, of which `apply_script` would leave some words out."""
    left_out = {index for run in unspoken_runs(written, hits, language) for index in run}
    return (run for run in unheard_runs(hits) if not left_out.isdisjoint(run))


def _borne_out(
    own: Sequence[Word], rivals: Sequence[Word], audio: Alignable, language: str | None, span_ms: Span
) -> list[Word]:
    """Those of the sentences that the audio holds. A title or a stage direction among them is still left out."""
    starts = [index for index in range(len(own) + 1) if seam_before(own, index, language) == SENTENCE_END]
    sentences = [replace(word, ends_cue=index + 1 in starts) for index, word in enumerate(own)]
    found = audio.find(sentences, language, span_ms)
    words = []
    for start, stop in pairwise(starts):
        placed = [timed(own[n], each.start_ms, each.end_ms) for n in range(start, stop) if (each := found[n])]
        share = fmean(bool(each and each.is_heard) for each in found[start:stop])
        under = [word for word in rivals if placed and placed[0].start_ms <= word.middle_ms <= placed[-1].end_ms]
        if len(placed) == stop - start and share >= (HEARD_SHARE / 2 if _is_doubtful(under) else HEARD_SHARE):
            words += placed
    return words


def _is_doubtful(words: Sequence[Word]) -> bool:
    return bool(words) and fmean(word.confidence for word in words) < SURE


def _fits(own: Sequence[Word], rivals: Sequence[Word]) -> bool:
    return PACE[0] <= (rivals[-1].end_ms - rivals[0].start_ms) / sum(map(usual_length_ms, own)) <= PACE[1]


def _notices(guesses: Sequence[Sequence[Word]]) -> Iterator[Notice]:
    heading = "Too unclear to check, so the script's words are timed by guess"
    spans_ms = [(words[0].start_ms, words[-1].end_ms) for words in guesses]
    for words, span_ms in zip(guesses[:MAX_REPORTS], spans_ms, strict=False):
        yield Notice(f"{heading}, at {clock(span_ms[0])}: {quote(words)}", "guessed", [span_ms])
    if rest := spans_ms[MAX_REPORTS:]:
        yield Notice(f"{heading}: {len(rest)} more places.", "guessed", rest)
