"""New line breaks and cue breaks, by the segmenter, for words that the user has corrected."""

from bisect import bisect_right
from collections.abc import Iterable, Sequence
from dataclasses import replace
from itertools import accumulate

from wordcue.captions.dialogue import line_dashes, undashed
from wordcue.captions.presets import Preset
from wordcue.captions.segmenter import segment
from wordcue.captions.speakers import with_colours
from wordcue.captions.time_rules import is_sign
from wordcue.captions.track import rules_for
from wordcue.core.model import Transcript, Word
from wordcue.core.styling import runs_of, styled_parts
from wordcue.core.track import Cue
from wordcue.hosts.editor.edits.draft import Draft, map_words
from wordcue.text.scripts import runs_on

# Others' files show a turn by its dash alone. While the dashes are off, every other such turn has this on its speaker.
OTHER_VOICE = "\0"


def loose_words(cues: Iterable[Cue]) -> list[list[Word]]:
    """Each cue's words, with nothing of its layout but who takes turns."""
    found: list[list[Word]] = []
    mark, last = "", None
    for cue in cues:
        found.append([])
        dashes = line_dashes([line[0].text for line in cue.lines])
        for number, line in enumerate(undashed(cue).lines):
            if number and dashes[number] and last and last.speaker == line[0].speaker:
                mark = "" if mark else OTHER_VOICE
            if last and runs_on(last.text, line[0].text):
                line = (replace(line[0], joined=True), *line[1:])
            found[-1] += [replace(word, speaker=(word.speaker or "") + mark, ends_cue=False) for word in line]
            last = line[-1]
    return found


def _settled(word: Word) -> Word:
    return replace(word, speaker=(word.speaker or "").removesuffix(OTHER_VOICE) or None, ends_cue=False)


def laid_out(draft: Draft, words: Sequence[Word]) -> tuple[tuple[Word, ...], ...]:
    """The best lines for `loose_words` as one cue. If they don't fit, there are too many lines, and `check` says so."""
    if not words:
        return ()
    rules = replace(
        draft.preset.rules,
        max_words=0,
        max_cps=0,
        max_wpm=0,
        min_duration_ms=0,
        max_duration_ms=60_000,
        max_pause_ms=10_000,
        shot_changes=False,
    )
    whole = Transcript((*words[:-1], replace(words[-1], ends_cue=True)), draft.language)
    return tuple(tuple(map(_settled, line)) for cue in segment(whole, rules) for line in cue.lines)


def rebroken(draft: Draft, preset: Preset) -> Draft:
    """Cues made afresh by `preset`. Text, styles, speakers, places, word times and the edges set by hand all stay."""
    plain = _uncoloured(draft)
    old = [cue for cue in plain if _is_spoken(cue)]
    loose = loose_words(old)
    for cue, following, words in zip(old, old[1:], loose, strict=False):
        is_own_line = cue.kind == "lyric" or cue.words[-1].ends_cue
        if is_own_line or _look(cue) != _look(following) or {cue.end_ms, following.start_ms} & draft.pinned_ms:
            words[-1] = replace(words[-1], ends_cue=True)
    heard = replace(draft.about, words=tuple(word for words in loose for word in words), language=draft.language)
    edges = list(accumulate(map(_letters, old), initial=0))
    draft, reached, cues = replace(draft, preset=preset), 0, [cue for cue in plain if not _is_spoken(cue)]
    earliest_ms = -1
    for made in segment(heard, rules_for(heard, preset.rules), labelled=draft.track.speakers):
        start, reached = reached, reached + _letters(made)
        first, last = (min(bisect_right(edges, place), len(old)) - 1 for place in (start, max(reached - 1, start)))
        start_ms, end_ms = made.start_ms, made.end_ms
        if start == edges[first] and old[first].start_ms in draft.pinned_ms:
            start_ms = old[first].start_ms if earliest_ms < old[first].start_ms < end_ms else start_ms
        earliest_ms = draft.gap_after(start_ms)
        if reached == edges[last + 1] and old[last].end_ms in draft.pinned_ms and old[last].end_ms > start_ms:
            end_ms = old[last].end_ms
        name = old[first].id if start == edges[first] else None
        *lines, (*words, word) = map_words(made, _settled).lines
        lines.append((*words, replace(word, ends_cue=reached == edges[last + 1] and old[last].words[-1].ends_cue)))
        cues.append(replace(old[first], start_ms=start_ms, end_ms=end_ms, lines=tuple(lines), id=name))
    return recoloured(_without_overlaps(draft.with_cues(cues)))


def recoloured(draft: Draft) -> Draft:
    """Where the preset gives each speaker a colour."""
    style = draft.preset.style
    if not style.speaker_colours:
        return draft
    plain = _uncoloured(draft)
    spoken = [word for cue in plain if cue.kind != "sound" for word in cue.words]
    words = iter(with_colours(spoken, style.speaker_colours, style.colour))
    cues = (cue if cue.kind == "sound" else map_words(cue, lambda _: next(words)) for cue in plain)
    return draft.with_cues(old if new == old else new for old, new in zip(draft.cues, cues, strict=True))


def without_colours(word: Word, colours: Sequence[str]) -> Word:
    if not any(run.style.colour in colours for run in word.runs):
        return word
    styles = (style for part, style in styled_parts(word.text, word.runs) for _ in part)
    return replace(word, runs=runs_of(replace(s, colour=None) if s.colour in colours else s for s in styles))


def _uncoloured(draft: Draft) -> Sequence[Cue]:
    colours = draft.preset.style.speaker_colours
    return (
        [map_words(cue, lambda word: without_colours(word, colours)) for cue in draft.cues] if colours else draft.cues
    )


def _without_overlaps(draft: Draft) -> Draft:
    """The segmenter knew nothing of sounds, or of the edges that were set by hand."""
    cues = list(draft.cues)
    for index in range(len(cues)):
        if (after := draft.neighbour(index, 1)) is None:
            continue
        cue, following = cues[index], cues[after]
        if cue.end_ms <= (latest_ms := draft.gap_before(following.start_ms)):
            continue
        if _is_spoken(cue) and cue.end_ms not in draft.pinned_ms and latest_ms > cue.words[-1].start_ms:
            cues[index] = replace(cue, end_ms=max(latest_ms, cue.start_ms + 1))
        elif following.start_ms not in draft.pinned_ms and draft.gap_after(cue.end_ms) < following.end_ms:
            cues[after] = replace(following, start_ms=draft.gap_after(cue.end_ms))
        elif _is_spoken(cue) and _is_spoken(following):
            cues[index] = replace(cue, end_ms=max(latest_ms, cue.start_ms + 1))
    return draft.with_cues(cues)


def _is_spoken(cue: Cue) -> bool:
    return cue.kind != "sound" and not is_sign(cue) and _letters(cue) > 0


def _letters(cue: Cue) -> int:
    return sum(sum(map(str.isalnum, word.text)) for line in cue.lines for word in line)


def _look(cue: Cue) -> object:
    return cue.kind, cue.placement, cue.native and cue.native.get("style")
