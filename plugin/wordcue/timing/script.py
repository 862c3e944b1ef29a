"""Timing the user's own text, which may differ from what was said."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import pairwise
from typing import NamedTuple

from wordcue.core.errors import WordcueError
from wordcue.core.model import Transcript, Word, join_words
from wordcue.core.notices import Notice, Span, clock
from wordcue.text.scripts import runs_on
from wordcue.text.words import split_words
from wordcue.timing.matching import MAX_MISSED_WORDS, MIN_AGREEMENT, Hit, Matcher
from wordcue.timing.order import in_order
from wordcue.timing.placing import likeliest_break, place, runs_of, unheard_runs, usual_length_ms
from wordcue.timing.script_speakers import Label, find_labels, true_labels, with_speakers
from wordcue.timing.units import SENTENCE_END, seam_before

MAX_STRAY_WORDS = 2  # that are more likely a stumble or a mishearing than something that the script lacks
QUOTE_LENGTH = 60
MAX_REPORTS = 20  # of each kind


@dataclass(frozen=True, slots=True)
class Script:
    name: str
    lines: tuple[str, ...]  # or the cues of a caption file
    is_sung: bool = False

    def words(self, language: str | None, labels: Mapping[int, Label] = {}) -> list[Word]:
        """Without the `labels` of its lines, whose names become the words' speakers."""
        words: list[Word] = []
        name = None
        for index, line in enumerate(self.lines):
            if index in labels:
                name, line = labels[index].name, line[labels[index].length :]
            if found := [replace(word, supplied=True, speaker=name) for word in split_words(line, language)]:
                joined = bool(words) and runs_on(words[-1].text, line)
                found[0] = replace(found[0], joined=joined)
                words += [*found[:-1], replace(found[-1], ends_cue=True)]
        return words


class _Entry(NamedTuple):
    word: Word
    hit: Hit | None
    scripted: bool


def respeller(script: Script, language: str | None) -> Callable[[Sequence[Word]], Sequence[Word]]:
    """What turns one window's words into the script's. It leaves all else that was said as it was heard."""
    labels = {} if script.is_sung else find_labels(script.lines)
    written = [replace(word, speaker=None) for word in script.words(language, labels)]
    matcher = Matcher(written, language)

    def respell(heard: Sequence[Word]) -> Sequence[Word]:
        match = matcher.match(heard)
        found = [index for index, hit in enumerate(match.hits) if hit]
        if not found or match.agreement < MIN_AGREEMENT:
            return heard
        # The script's words on either side belong to other windows.
        window = slice(found[0], found[-1] + 1)
        words, hits = written[window], match.hits[window]
        entries = _interleave(words, hits, unspoken_runs(words, hits, language), heard)
        return place([entry.word for entry in entries], [entry.hit for entry in entries], 0, heard[-1].end_ms)

    return respell


def apply_script(transcript: Transcript, script: Script, *, keep_lines: bool = False) -> Transcript:
    """The transcript in the script's words, with a notice of each difference."""
    heard = transcript.words
    if not heard:
        raise WordcueError(f"{script.name}: there is no speech to time it to. Check the media and --audio-track.")
    written = script.words(transcript.language, true_labels(script.lines, heard, transcript.language))
    match = Matcher(written, transcript.language).match(heard)
    if match.agreement < MIN_AGREEMENT:
        raise WordcueError(
            f"{script.name}: doesn't match the speech, which begins {quote(heard)}. "
            "Check that it is this recording's script, in the spoken language."
        )
    unspoken = unspoken_runs(written, match.hits, transcript.language)
    entries = _interleave(written, match.hits, unspoken, heard)
    unscripted, strays = _sort_additions(entries, transcript.language)
    notices = _report(written, match.hits, unspoken, entries, unscripted, strays)
    _set_cue_ends(entries, unscripted, keep_lines)
    dropped = {index for run in strays for index in run}
    kept = [entry for index, entry in enumerate(entries) if index not in dropped]
    end_ms = max(transcript.duration_ms or 0, heard[-1].end_ms)
    words = place([entry.word for entry in kept], [entry.hit for entry in kept], 0, end_ms)
    voices = [heard[entry.hit.first].speaker if entry.hit else None for entry in kept]
    names = [entry.word.speaker if entry.scripted else None for entry in kept]
    spoken, speakers = with_speakers(in_order(words, end_ms), voices, names, transcript.speakers, transcript.language)
    return replace(transcript, words=spoken, speakers=speakers, notices=(*transcript.notices, *notices))


def unspoken_runs(words: Sequence[Word], hits: Sequence[Hit | None], language: str | None) -> list[range]:
    """The passages that were not said, as against a few words that the recogniser missed."""
    flags = [False] * len(words)
    for run in unheard_runs(hits):
        cuts = [index for index in run[1:] if seam_before(words, index, language) == SENTENCE_END]
        for start, stop in pairwise([run.start, *cuts, run.stop]):
            ends = [seam_before(words, index, language) == SENTENCE_END for index in (start, stop)]
            too_long = stop - start > MAX_MISSED_WORDS and (any(ends) or not _fills_pause(words, hits, run))
            flags[start:stop] = [all(ends) or too_long] * (stop - start)
    return list(runs_of(flags))


def _fills_pause(words: Sequence[Word], hits: Sequence[Hit | None], run: range) -> bool:
    before, after = hits[run.start - 1], hits[run.stop]
    if not before or not after or after.first > before.last + 1:
        return False
    return 0.5 < (after.start_ms - before.end_ms) / sum(usual_length_ms(words[index]) for index in run) < 2


def _interleave(
    words: Sequence[Word], hits: Sequence[Hit | None], unspoken: Sequence[range], heard: Sequence[Word]
) -> list[_Entry]:
    """The script's spoken words, and between them the heard words that it lacks."""
    left_out = {index for run in unspoken for index in run}
    entries: list[_Entry] = []
    waiting: list[int] = []  # missed words, which may belong before or after an addition
    next_heard = 0
    for index, hit in enumerate([*hits, Hit(len(heard), len(heard), 0, 0)]):
        if hit is None:
            if index not in left_out:
                waiting.append(index)
            continue
        places = [*waiting, index]
        early = likeliest_break(words, places) if waiting else 0
        entries += [_Entry(words[missed], None, True) for missed in waiting[:early]]
        entries += [
            _Entry(word, Hit(number, number, word.start_ms, word.end_ms), False)
            for number, word in enumerate(heard[next_heard : hit.first], next_heard)
        ]
        entries += [_Entry(words[late], hits[late], True) for late in places[early:] if late < len(words)]
        waiting, next_heard = [], hit.last + 1
    return entries


def _sort_additions(entries: Sequence[_Entry], language: str | None) -> tuple[list[range], list[range]]:
    """The runs of heard words that stay in the captions, and the stray ones that don't."""
    words = [entry.word for entry in entries]
    unscripted: list[range] = []
    strays: list[range] = []
    for run in runs_of([not entry.scripted for entry in entries]):
        is_sentence = seam_before(words, run.start, language) == seam_before(words, run.stop, language) == SENTENCE_END
        (unscripted if len(run) > MAX_STRAY_WORDS or is_sentence else strays).append(run)
    return unscripted, strays


def _set_cue_ends(entries: list[_Entry], unscripted: Sequence[range], keep_lines: bool) -> None:
    # Speech between two of the script's lines shares a cue with neither.
    between = {run[-1] for run in unscripted if run.start == 0 or entries[run.start - 1].word.ends_cue}
    for index, entry in enumerate(entries):
        ends_cue = keep_lines and (entry.word.ends_cue if entry.scripted else index in between)
        if ends_cue != entry.word.ends_cue:
            entries[index] = entry._replace(word=replace(entry.word, ends_cue=ends_cue))


def _report(
    written: Sequence[Word],
    hits: Sequence[Hit | None],
    unspoken: Sequence[range],
    entries: Sequence[_Entry],
    unscripted: Sequence[range],
    strays: Sequence[range],
) -> list[Notice]:
    def said(run: range) -> tuple[Span, Sequence[Word]]:
        words = [entries[index].word for index in run]
        return (words[0].start_ms, words[-1].end_ms), words

    def not_said(run: range) -> tuple[Span, Sequence[Word]]:
        time_ms = next((hit.end_ms for earlier in range(run.start, -1, -1) if (hit := hits[earlier])), 0)
        return (time_ms, time_ms), written[run.start : run.stop]

    return [
        *_lines("In the script but not heard, so left out", unspoken, not_said),
        *_lines("Not in the script, so captioned as heard", unscripted, said),
        *_lines("Stray words that the script lacks, so left out", strays, said),
    ]


def _lines(
    heading: str, runs: Sequence[range], locate: Callable[[range], tuple[Span, Sequence[Word]]]
) -> Iterator[Notice]:
    longest = sorted(runs, key=len, reverse=True)[:MAX_REPORTS]
    for span_ms, words in map(locate, sorted(longest, key=lambda run: run.start)):
        yield Notice(f"{heading}, at {clock(span_ms[0])}: {quote(words)}", "script", [span_ms])
    if len(runs) > MAX_REPORTS:
        yield Notice(f"{heading}: {len(runs) - MAX_REPORTS} more places, none longer than these.", "script")


def quote(words: Sequence[Word]) -> str:
    text = join_words(words)
    return f'"{text}"' if len(text) <= QUOTE_LENGTH else f'"{text[:QUOTE_LENGTH].rstrip()}..." ({len(words)} words)'
