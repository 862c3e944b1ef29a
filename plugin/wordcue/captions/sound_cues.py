"""Captions for viewers who can't hear: tags such as [applause] between the cues, and notes round what is sung."""

import tomllib
from bisect import bisect_left, bisect_right
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from fractions import Fraction
from functools import cache
from itertools import groupby
from pathlib import Path

from wordcue.captions.check import check
from wordcue.captions.dialogue import inserted, opening_dash
from wordcue.captions.frames import Frames
from wordcue.captions.rules import RANGES, Rules
from wordcue.captions.segmenter import segment
from wordcue.core.model import SINGING, Sound, Speaker, Transcript, Word, join_words
from wordcue.core.track import Cue
from wordcue.text.width import width

NOTE = "♪"
NOTES_COLUMNS = 4  # one at each end, with its space
LONGEST_TAG_MS = 4000  # music goes on, but once is enough to say so
SHORTEST_TAG_MS = 700  # even where the rules let a single word flash by
LATEST_TAG_MS = 500  # after its sound has ended


@cache
def tags_in(language: str | None) -> Mapping[str, str]:
    """Each label's word, in English for a language that has no list."""
    table = tomllib.loads(Path(__file__).with_name("sound_tags.toml").read_text("utf-8"))
    return dict(zip(table["labels"], table["tags"].get(language, table["labels"]), strict=True))


def with_sounds(
    cues: Sequence[Cue], transcript: Transcript, rules: Rules, labelled: Sequence[Speaker] = ()
) -> tuple[Cue, ...]:
    """`cues` come from the segmenter. Speech goes first: a tag for which the rules leave no room is left out."""
    sounds = sorted(transcript.sounds or (), key=lambda sound: sound.start_ms)
    sung = [sound for sound in sounds if sound.label == SINGING]
    shown: list[Cue] = []
    for is_sung, group in groupby(cues, lambda cue: _is_sung(cue, sung)):
        run = list(group)
        shown += _lyrics(run, transcript, rules, labelled) if is_sung else run
    tagger, tags = _Tagger(shown, transcript, rules), tags_in(transcript.language)
    for sound in sounds:
        if sound.label in tags:
            tagger.add(sound, f"[{tags[sound.label]}]")
    return tuple(shown)


def as_lyric(cue: Cue) -> Cue:
    """The cue between two notes, unless its writer put them there."""
    lines = [list(line) for line in cue.lines]
    if NOTE not in cue.text:
        lines[0][0] = inserted(lines[0][0], f"{NOTE} ", len(opening_dash(lines[0][0].text)))
        lines[-1][-1] = replace(lines[-1][-1], text=f"{lines[-1][-1].text} {NOTE}")
    return replace(cue, lines=tuple(map(tuple, lines)), kind="lyric")


def _is_sung(cue: Cue, sung: Sequence[Sound]) -> bool:
    def lies_in_song(word: Word) -> bool:
        index = bisect_right(sung, word.middle_ms, key=lambda sound: sound.start_ms)
        return index > 0 and word.middle_ms < sung[index - 1].end_ms

    return bool(sung) and 2 * sum(map(lies_in_song, cue.words)) > len(cue.words)


def _lyrics(run: list[Cue], transcript: Transcript, rules: Rules, labelled: Sequence[Speaker]) -> list[Cue]:
    """Where the notes don't fit, the run is broken again into shorter lines, within the time that it had."""
    noted = list(map(as_lyric, run))
    if all(width(join_words(line)) <= rules.max_line_length for cue in noted for line in cue.lines):
        return noted
    first, stop = (
        bisect_left(transcript.words, time_ms, key=lambda word: word.start_ms)
        for time_ms in (run[0].words[0].start_ms, run[-1].words[-1].start_ms + 1)
    )
    narrower = replace(
        rules, max_line_length=int(max(rules.max_line_length - NOTES_COLUMNS, RANGES["max_line_length"][0]))
    )
    song = replace(transcript, words=transcript.words[first:stop], duration_ms=run[-1].end_ms)
    again = list(segment(song, narrower, labelled=labelled))
    if _letters(again) != _letters(run) or again[0].end_ms <= run[0].start_ms or again[-1].start_ms >= run[-1].end_ms:
        return noted
    again[0] = replace(again[0], start_ms=run[0].start_ms)
    again[-1] = replace(again[-1], end_ms=run[-1].end_ms)
    return list(map(as_lyric, again))


def _letters(cues: Sequence[Cue]) -> str:
    return "".join(filter(str.isalnum, "".join(cue.text for cue in cues)))


class _Tagger:
    """Puts tags into `cues`. It tries the likely times, and takes the first with which `check` finds no new fault."""

    def __init__(self, cues: list[Cue], transcript: Transcript, rules: Rules) -> None:
        self._cues, self._rules, self._duration_ms = cues, rules, transcript.duration_ms
        self._rate = transcript.picture.frame_rate if transcript.picture else None
        self._frames = Frames(rules, self._rate, transcript.shots_ms)

    def add(self, sound: Sound, text: str) -> None:
        cues = self._cues
        place = bisect_right(cues, (sound.start_ms + sound.end_ms) // 2, key=lambda cue: cue.start_ms)
        before, after = cues[max(place - 1, 0) : place], cues[place : place + 1]
        lines = _wrapped(Word(text, sound.start_ms, sound.end_ms, sound.confidence), self._rules.max_line_length)
        known = self._faults([*before, *after], [-1] * len(before) + [1] * len(after))
        for start, end in self._times(sound, before, after):
            tag = Cue(self._frames.to_ms(start), self._frames.to_ms(end), lines, kind="sound")
            for ended in self._endings(before, start):
                if self._faults([*ended, tag, *after], [-1] * len(before) + [0] + [1] * len(after)) <= known:
                    cues[place - len(before) : place] = [*ended, tag]
                    return

    def _times(self, sound: Sound, before: list[Cue], after: list[Cue]) -> Iterator[tuple[int, int]]:
        frames = self._frames
        least = max(frames.min_duration, frames.at_least(SHORTEST_TAG_MS))
        wanted = max([frames.nearest(sound.start_ms), *(self._spoken_until(cue) + frames.gap for cue in before)])
        latest = frames.nearest(after[0].start_ms) - frames.gap if after else None
        if latest is None:
            latest = int(max(self._duration_ms or sound.end_ms + LONGEST_TAG_MS, 0) * frames.per_ms)
        follows = [frames.nearest(cue.end_ms) + frames.gap for cue in before]
        for start in dict.fromkeys([*frames.starts_for(wanted), *(frame for frame in follows if frame > wanted)]):
            if frames.to_ms(start) <= sound.end_ms + LATEST_TAG_MS:
                lasts = min(frames.nearest(sound.end_ms) - start, frames.nearest(LONGEST_TAG_MS), frames.max_duration)
                end = min(start + max(lasts, least * 3 // 2), latest)
                cuts = frames.cuts_near(end)
                closed = [latest] if after and latest + frames.gap - end < frames.close_gaps else []
                ends = [*closed, end, *(cut - frames.gap for cut in cuts), *(cut + frames.cut_zone for cut in cuts)]
                ends += [latest + frames.gap - frames.close_gaps] if closed else []
                yield from ((start, end) for end in ends if start + least <= end <= latest)

    def _endings(self, before: list[Cue], start: int) -> Iterator[list[Cue]]:
        """The cue before needn't linger, and runs on to the tag where a gap would flicker."""
        frames = self._frames
        if before and start - frames.nearest(before[0].end_ms) < max(frames.close_gaps, frames.gap):
            if start - frames.gap < self._spoken_until(before[0]):
                return
            yield [replace(before[0], end_ms=frames.to_ms(start - frames.gap))]
        yield before

    def _spoken_until(self, cue: Cue) -> int:
        end_ms = cue.end_ms if cue.kind == "sound" else min(cue.words[-1].end_ms, cue.end_ms)
        return self._frames.nearest(end_ms)

    def _faults(self, cues: list[Cue], places: list[int]) -> set[tuple[int, str]]:
        """Each rule that is broken, and by which cue: the one before the tag is -1, and the one after it 1."""
        if not cues:
            return set()
        frames = self._frames
        first, last = frames.nearest(cues[0].start_ms), frames.nearest(cues[-1].end_ms)
        shots_ms = [frames.to_ms(cut) for cut in frames.cuts_between(first - frames.cut_zone, last + frames.cut_zone)]
        breaches = check(cues, self._rules, frame_rate=self._rate or Fraction(1000), shots_ms=shots_ms)
        return {(places[breach.cue - 1], breach.rule) for breach in breaches}


def _wrapped(tag: Word, columns: int) -> tuple[tuple[Word, ...], ...]:
    parts = tag.text.rsplit(" ", 1) if width(tag.text) > columns else [tag.text]
    return tuple((replace(tag, text=part),) for part in parts)
