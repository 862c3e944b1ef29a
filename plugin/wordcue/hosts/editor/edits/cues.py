"""Splitting, merging, adding and removing cues, and moving words between them."""

from collections.abc import Sequence
from dataclasses import replace

from wordcue.captions.dialogue import undashed
from wordcue.captions.fix import fix
from wordcue.core.errors import UsageError
from wordcue.core.model import Word
from wordcue.core.track import Cue
from wordcue.hosts.editor.edits.breaking import laid_out, loose_words
from wordcue.hosts.editor.edits.draft import Draft, ink, take_turns
from wordcue.hosts.editor.edits.retyping import ink_styles, with_styles
from wordcue.text.scripts import is_unspaced
from wordcue.timing.spreading import spread

NEW_CUE_MS = 2000
SHORTEST_MS = 100


def split(draft: Draft, index: int, place: int) -> Draft:
    cue = draft.cues[index]
    first, second = _parted(cue, loose_words([cue])[0], place)
    if not (first and second):
        raise UsageError("Put the cursor between two words to split a cue.")
    return draft.changed({index: _pair(draft, cue, replace(cue, id=None), first, second)})


def merge(draft: Draft, index: int) -> Draft:
    """With the cue after it."""
    cue, following = draft.cues[index], _cue_at(draft, index + 1, "after")
    first, second = loose_words([cue, following])
    merged = replace(cue, end_ms=max(cue.end_ms, following.end_ms), lines=laid_out(draft, first + second))
    return draft.changed({index: [merged], index + 1: []})


def move_back(draft: Draft, index: int, place: int) -> Draft:
    """The words before `place` go to the cue before."""
    before, cue = _cue_at(draft, index - 1, "before"), draft.cues[index]
    theirs, own = loose_words([before, cue])
    moved, kept = _parted(cue, own, place)
    if not moved:
        raise UsageError("Select the last word that should move to the cue before.")
    if not kept:
        return merge(draft, index - 1)
    return draft.changed({index - 1: [], index: _pair(draft, before, cue, theirs + moved, kept)})


def move_on(draft: Draft, index: int, place: int) -> Draft:
    """The words after `place` go to the cue after."""
    cue, after = draft.cues[index], _cue_at(draft, index + 1, "after")
    own, theirs = loose_words([cue, after])
    kept, moved = _parted(cue, own, place)
    if not moved:
        raise UsageError("Select the first word that should move to the cue after.")
    if not kept:
        return merge(draft, index)
    return draft.changed({index: _pair(draft, cue, after, kept, moved + theirs), index + 1: []})


def insert(draft: Draft, time_ms: int) -> Draft:
    """An empty cue in the first pause from `time_ms` on. Where none is near, it shows at the same time as another."""
    new = Cue(start_ms := draft.on_frame(time_ms), draft.on_frame(time_ms + NEW_CUE_MS), ())
    free_ms, until_ms = start_ms, None
    for cue in (cue for cue in draft.cues if take_turns(cue, new)):
        if draft.gap_before(cue.start_ms) - free_ms >= SHORTEST_MS:
            until_ms = draft.gap_before(cue.start_ms)
            break
        free_ms = max(free_ms, draft.gap_after(cue.end_ms))
    if free_ms - start_ms <= draft.preset.rules.max_duration_ms:
        end_ms = draft.on_frame(free_ms + NEW_CUE_MS)
        new = Cue(free_ms, min(end_ms, until_ms or end_ms), ())
    return draft.with_cues([*draft.cues, new])


def delete(draft: Draft, index: int) -> Draft:
    return draft.changed({index: []})


def fixed(draft: Draft) -> Draft:
    """All that `check --fix` mends, and no empty cue."""
    about, track = draft.about, replace(draft.track, cues=tuple(cue for cue in draft.cues if cue.lines))
    return draft.with_cues(fix(track, draft.preset.rules, frame_rate=draft.frame_rate, shots_ms=about.shots_ms).cues)


def _cue_at(draft: Draft, index: int, side: str) -> Cue:
    if not 0 <= index < len(draft.cues):
        raise UsageError(f"There is no cue {side} this one.")
    return draft.cues[index]


def _parted(cue: Cue, words: Sequence[Word], place: int) -> tuple[list[Word], list[Word]]:
    """At the nearest edge of a word, or inside one where the writing has no spaces. `words` are the cue's, loose."""
    for number, (shown, bare) in enumerate(zip(cue.words, undashed(cue).words, strict=True)):
        size, word = ink(shown.text), words[number]
        if place < size:
            inside = place - (size - ink(bare.text))
            cut = next(cut for cut in range(len(word.text) + 1) if ink(word.text[:cut]) >= inside)
            head, tail = word.text[:cut].strip(), word.text[cut:].strip()
            if head and tail[:1].isalnum() and (is_unspaced(tail[0]) or word.text[cut] == " "):
                styles = iter(ink_styles([word]))
                halves = replace(word, text=head), replace(word, text=tail, joined=word.text[cut] != " ")
                first, second = spread([with_styles(half, styles) for half in halves], word.start_ms, word.end_ms)
                return [*words[:number], first], [second, *words[number + 1 :]]
            edge = number + (2 * inside > ink(bare.text))
            return list(words[:edge]), list(words[edge:])
        place -= size
    return list(words), []


def _pair(draft: Draft, one: Cue, other: Cue, first: Sequence[Word], second: Sequence[Word]) -> list[Cue]:
    """Two cues with these words, from the start of `one` to the end of `other`, which change over with the speech."""
    rules, start_ms, end_ms = draft.preset.rules, one.start_ms, max(one.end_ms, other.end_ms)
    earliest_ms, latest_ms = draft.gap_after(start_ms + SHORTEST_MS), draft.on_frame(end_ms - SHORTEST_MS)
    if earliest_ms > latest_ms:
        raise UsageError("There is no time for two cues here. Make the cue longer first.")
    change_ms = min(max(draft.on_frame(second[0].start_ms), earliest_ms), latest_ms)
    lingered_ms = draft.on_frame(
        max(first[-1].end_ms + rules.linger_ms, start_ms + max(rules.min_duration_ms, SHORTEST_MS))
    )
    out_ms = (
        lingered_ms if change_ms - lingered_ms > max(rules.close_gaps_ms, draft.gap_ms) else draft.gap_before(change_ms)
    )
    return [
        replace(one, end_ms=out_ms, lines=laid_out(draft, first)),
        replace(other, start_ms=change_ms, end_ms=end_ms, lines=laid_out(draft, second)),
    ]
