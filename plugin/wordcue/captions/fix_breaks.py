"""New line breaks for the cues that break a rule, and several cues for one that holds too much."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import accumulate, chain, pairwise

from wordcue.captions.dialogue import redashed, turn_starts
from wordcue.captions.fix_times import Retimer
from wordcue.captions.frames import Frames
from wordcue.captions.rules import Rules
from wordcue.captions.segmenter import Search
from wordcue.captions.text_rules import size_breaches, turn_breaches
from wordcue.captions.time_rules import columns
from wordcue.core.model import Transcript, Word, join_words
from wordcue.core.track import Cue, carry
from wordcue.text.scripts import runs_on
from wordcue.text.width import width
from wordcue.timing.spreading import share_out

TRIM_MS = 1000  # a cue that stays this much too long is trimmed, and a longer one split if its words could fill it
SLOWEST_CPS = 8  # slow speech
APART_MS = 20_000  # longer than any pause that a cue may hold


def rebroken(cues: Sequence[Cue], language: str | None, retimer: Retimer) -> list[list[Cue]]:
    """What becomes of each cue. They are in order of time."""
    rules = retimer.times.rules
    pieces = [[cue] for cue in cues]
    spoken_until_ms: dict[int, int] = {}
    for index, cue in enumerate(cues):
        end_ms = min(cue.end_ms, cues[index + 1].start_ms) if index + 1 < len(cues) else cue.end_ms
        if cue.words and (_faults(cue, rules) or _outstays(cue, end_ms, rules)):
            slowest_ms = max(1000 * columns(cue) // SLOWEST_CPS, rules.max_duration_ms)
            spoken_until_ms[index] = max(min(end_ms, cue.start_ms + slowest_ms), cue.start_ms)
    chosen = _search([(cues[index], end_ms) for index, end_ms in spoken_until_ms.items()], language, rules)
    for (index, end_ms), breaks in zip(spoken_until_ms.items(), chosen, strict=True):
        made = _pieces(cues[index], end_ms, breaks, retimer)
        before, after = _faults(cues[index], rules), sum(_faults(piece, rules) for piece in made)
        if made and (after < before or (after == before == 0 and len(made) > 1)):
            pieces[index] = made
    return pieces


def _faults(cue: Cue, rules: Rules) -> int:
    """How far the text is from keeping the rules: a point for each breach, and one for each column too many."""
    found = len([*size_breaches(cue, rules), *turn_breaches(cue, rules)])
    return found and found + sum(max(width(join_words(line)) - rules.max_line_length, 0) for line in cue.lines)


def _outstays(cue: Cue, end_ms: int, rules: Rules) -> bool:
    longest_ms = rules.max_duration_ms
    return end_ms - cue.start_ms > longest_ms + TRIM_MS and 1000 * columns(cue) > SLOWEST_CPS * longest_ms


def _unbroken(cue: Cue) -> list[Word]:
    """A line break stands for a space, except in writing that has none."""
    words: list[Word] = []
    for first, *rest in cue.lines:
        joined = bool(words) and (first.joined or runs_on(words[-1].text, first.text))
        words += [first if joined == first.joined else replace(first, joined=joined), *rest]
    return words


def _search(cues: Sequence[tuple[Cue, int]], language: str | None, rules: Rules) -> Iterator[list[list[int]]]:
    """For each cue and the end of its speech, new cues as `Search.best_cues` gives them. One search does all.

    Words are timed by their length, as a file without word times gives them, so that a second run decides alike.
    """
    words: list[Word] = []
    edges = [0]
    for cue, end_ms in cues:
        start_ms = words[-1].end_ms + APART_MS if words else 0
        own, turns = _unbroken(cue), set(turn_starts(cue))
        speakers = accumulate(
            int((n, place) in turns) for n, line in enumerate(cue.lines) for place in range(len(line))
        )
        spans = share_out([len(word.text) + 1 for word in own], start_ms, start_ms + end_ms - cue.start_ms)
        edges.append(len(words) + len(own))
        for word, speaker, span in zip(own, speakers, spans, strict=True):
            is_last = len(words) + 1 == edges[-1]
            words.append(replace(word, start_ms=span[0], end_ms=span[1], speaker=str(speaker), ends_cue=is_last))
    if not words:
        return
    rules = replace(rules, dash_first_line=False, shot_changes=False)  # no dash is added
    chosen = iter(Search(Transcript(tuple(words), language), rules, Frames(rules, None)).best_cues())
    for first, last in pairwise(edges):
        made = [next(chosen)]
        while made[-1][-1] < last:
            made.append(next(chosen))
        yield [[place - first for place in places] for places in made]


def _pieces(cue: Cue, spoken_until_ms: int, breaks: list[list[int]], retimer: Retimer) -> list[Cue]:
    """The cue with these breaks, or nothing if it is too brief to be split so."""
    room_ms, words = retimer.least_room_ms, _unbroken(cue)
    if len(breaks) > 1 and spoken_until_ms - cue.start_ms < len(breaks) * room_ms:
        return []
    was = words[0].start_ms, words[-1].end_ms
    span = was if cue.start_ms <= was[0] and was[1] <= spoken_until_ms else (cue.start_ms, spoken_until_ms)
    starts = [cue.start_ms]
    for number, places in enumerate(breaks[1:], 1):
        start_ms = max(carry(words[places[0]].start_ms, was, span), starts[-1] + room_ms)
        starts.append(retimer.around(min(start_ms, spoken_until_ms - (len(breaks) - number) * room_ms))[0])
    pieces = [
        replace(
            cue,
            start_ms=start_ms,
            end_ms=end_ms,
            lines=tuple(tuple(words[first:last]) for first, last in pairwise(places)),
            id=None if places[0] else cue.id,
        )
        for places, (start_ms, end_ms) in zip(breaks, pairwise(chain(starts, [cue.end_ms])), strict=True)
    ]
    turns = {sum(map(len, cue.lines[:number])) + place for number, place in turn_starts(cue)}
    if not turns or len(pieces) == 1:
        return pieces
    return [
        redashed(piece, cue, opens_turn=places[0] in (0, *turns)) for piece, places in zip(pieces, breaks, strict=True)
    ]
