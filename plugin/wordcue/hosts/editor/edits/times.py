"""Moving the edges of cues and words."""

from dataclasses import replace

from wordcue.core.errors import UsageError
from wordcue.core.track import Cue
from wordcue.hosts.editor.edits.cues import SHORTEST_MS
from wordcue.hosts.editor.edits.draft import Draft, map_words
from wordcue.timing.spreading import timed

SHORTEST_WORD_MS = 20


def set_start(draft: Draft, index: int, time_ms: int) -> Draft:
    """On a frame. The cue before gives way, as far as it can."""
    cue, changes = draft.cues[index], {}
    time_ms = draft.on_frame(min(time_ms, cue.end_ms - SHORTEST_MS))
    if (before := draft.neighbour(index, -1)) is not None and time_ms < cue.start_ms:
        other = draft.cues[before]
        time_ms = min(max(time_ms, draft.gap_after(other.start_ms + SHORTEST_MS)), cue.start_ms)
        if draft.gap_before(time_ms) < other.end_ms <= cue.start_ms:
            changes[before] = [replace(other, end_ms=max(draft.gap_before(time_ms), other.start_ms + 1))]
    return _pinned(draft.changed(changes | {index: [_spanning(draft, cue, time_ms, cue.end_ms)]}), time_ms)


def set_end(draft: Draft, index: int, time_ms: int) -> Draft:
    cue, changes = draft.cues[index], {}
    time_ms = draft.on_frame(max(time_ms, cue.start_ms + SHORTEST_MS))
    if (after := draft.neighbour(index, 1)) is not None and time_ms > cue.end_ms:
        other = draft.cues[after]
        time_ms = max(min(time_ms, draft.gap_before(other.end_ms - SHORTEST_MS)), cue.end_ms)
        if cue.end_ms <= other.start_ms < draft.gap_after(time_ms):
            changes[after] = [replace(other, start_ms=min(draft.gap_after(time_ms), other.end_ms - 1))]
    return _pinned(draft.changed(changes | {index: [_spanning(draft, cue, cue.start_ms, time_ms)]}), time_ms)


def shift(draft: Draft, index: int, start_ms: int) -> Draft:
    """The whole cue with its words, as far as its neighbours leave room."""
    cue = draft.cues[index]
    length_ms = cue.end_ms - cue.start_ms
    if (before := draft.neighbour(index, -1)) is not None:
        start_ms = max(start_ms, min(draft.gap_after(draft.cues[before].end_ms), cue.start_ms))
    if (after := draft.neighbour(index, 1)) is not None:
        start_ms = min(start_ms, max(draft.gap_before(draft.cues[after].start_ms) - length_ms, cue.start_ms))
    moved = cue.moved(start_ms := draft.on_frame(start_ms), max(draft.on_frame(start_ms + length_ms), start_ms + 1))
    return _pinned(draft.changed({index: [moved]}), moved.start_ms, moved.end_ms)


def set_word_edge(draft: Draft, index: int, number: int, time_ms: int, *, is_end: bool) -> Draft:
    """Inside the cue. The word beside it gives way, as far as it can."""
    cue = draft.cues[index]
    words = list(cue.words)
    if not 0 <= number < len(words):
        raise UsageError("Select a word first.")
    word = words[number]
    if is_end:
        after = words[number + 1] if number + 1 < len(words) else None
        latest_ms = max(after.end_ms - SHORTEST_WORD_MS if after else cue.end_ms, word.end_ms)
        time_ms = min(max(time_ms, word.start_ms + SHORTEST_WORD_MS), latest_ms)
        words[number] = timed(word, word.start_ms, time_ms)
        if after:
            words[number + 1] = timed(after, min(max(after.start_ms, time_ms), after.end_ms), after.end_ms)
    else:
        before = words[number - 1] if number else None
        earliest_ms = min(before.start_ms + SHORTEST_WORD_MS if before else cue.start_ms, word.start_ms)
        time_ms = max(min(time_ms, word.end_ms - SHORTEST_WORD_MS), earliest_ms)
        words[number] = timed(word, time_ms, word.end_ms)
        if before:
            words[number - 1] = timed(before, before.start_ms, max(min(before.end_ms, time_ms), before.start_ms))
    remaining = iter(words)
    return draft.changed({index: [map_words(cue, lambda _: next(remaining))]})


def _spanning(draft: Draft, cue: Cue, start_ms: int, end_ms: int) -> Cue:
    """Heard words stay with the speech. Times that were only spread over the cue stretch with it."""
    is_heard = draft.about.backend or draft.track.word_times or draft.about.origin
    return replace(cue, start_ms=start_ms, end_ms=end_ms) if is_heard else cue.moved(start_ms, end_ms)


def _pinned(draft: Draft, *times_ms: int) -> Draft:
    return replace(draft, pinned_ms=draft.pinned_ms.union(times_ms))
