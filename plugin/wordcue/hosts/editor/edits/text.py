"""A cue's text and look, and finding and replacing."""

from collections.abc import Iterator
from dataclasses import replace
from typing import Literal

import regex

from wordcue.core.errors import UsageError
from wordcue.core.track import Cue, Horizontal, Placement, Vertical
from wordcue.hosts.editor.edits.breaking import laid_out, loose_words
from wordcue.hosts.editor.edits.draft import Draft, map_words, word_range
from wordcue.hosts.editor.edits.retyping import ink_styles, retyped, with_styles
from wordcue.text.scripts import UNSPACED

MAX_CUE_CHARACTERS = 2000
Switch = Literal["italic", "emphasis"]
_INSIDE_WORD = rf"(?<![{UNSPACED}])(?<=[\w\p{{M}}])(?![{UNSPACED}])(?=[\w\p{{M}}])"


def retype(draft: Draft, index: int, text: str) -> Draft:
    if len(text) > max(MAX_CUE_CHARACTERS, len(draft.cues[index].text)):
        raise UsageError(f"A cue holds at most {MAX_CUE_CHARACTERS} characters. Split the text over several.")
    return draft.changed({index: [retyped(draft.cues[index], text, draft.language)]})


def toggle(draft: Draft, index: int, first_ink: int, last_ink: int, switch: Switch) -> Draft:
    """On for the selection, unless all of it has that style already. With a mere cursor, for the whole cue."""
    cue = draft.cues[index]
    styles = ink_styles(cue.words)
    chosen = slice(first_ink, last_ink) if first_ink < last_ink else slice(None)
    is_on = not all(getattr(style, switch) for style in styles[chosen])
    styles[chosen] = [
        replace(style, italic=is_on) if switch == "italic" else replace(style, emphasis=is_on)
        for style in styles[chosen]
    ]
    remaining = iter(styles)
    return draft.changed({index: [map_words(cue, lambda word: with_styles(word, remaining))]})


def place(draft: Draft, index: int, vertical: Vertical, horizontal: Horizontal) -> Draft:
    is_usual = (vertical, horizontal) == (draft.preset.style.position, "centre")
    placement = None if is_usual else Placement(vertical, horizontal)
    return draft.changed({index: [replace(draft.cues[index], placement=placement)]})


def confirm(draft: Draft, index: int, first_ink: int, last_ink: int) -> Draft:
    """The user has listened, and these words are right."""
    cue = draft.cues[index]
    chosen, numbers = word_range(cue, first_ink, last_ink), iter(range(len(cue.words)))
    return draft.changed(
        {index: [map_words(cue, lambda w: replace(w, confidence=1.0) if next(numbers) in chosen else w)]}
    )


def pattern_for(text: str, *, match_case: bool, whole_words: bool) -> "regex.Pattern[str]":
    """Finds `text` itself, also across a line break."""
    if not text.strip():
        raise UsageError("Type what to find.")
    body = r"\s+".join(
        r"\n?".join(map(regex.escape, part)) if regex.search(f"[{UNSPACED}]", part) else regex.escape(part)
        for part in regex.split(r"\s+", text)
    )
    edge = f"(?!{_INSIDE_WORD})" if whole_words else ""
    return regex.compile(edge + body + edge, 0 if match_case else regex.IGNORECASE)


def matches(draft: Draft, pattern: "regex.Pattern[str]") -> Iterator[tuple[int, str, str]]:
    """The cue's index, its text before the match, and the match."""
    for index, cue in enumerate(draft.cues):
        text = cue.text
        yield from ((index, text[: match.start()], match[0]) for match in pattern.finditer(text))


def replace_all(draft: Draft, pattern: "regex.Pattern[str]", text: str) -> Draft:
    changes = {}
    for index, cue in enumerate(draft.cues):
        new, count = pattern.subn(lambda _: text, cue.text)
        if count:
            changes[index] = [_replaced(draft, cue, new)] if new.strip() else []
    return draft.changed(changes)


def replace_one(draft: Draft, index: int, start: int, pattern: "regex.Pattern[str]", text: str) -> Draft:
    """The match at character `start` of the cue's text."""
    cue = draft.cues[index]
    if not (match := pattern.match(cue.text, start)):
        raise UsageError("That match is gone. Find it again.")
    return draft.changed({index: [_replaced(draft, cue, cue.text[:start] + text + cue.text[match.end() :])]})


def _replaced(draft: Draft, cue: Cue, text: str) -> Cue:
    new = retyped(cue, text, draft.language)
    return replace(new, lines=laid_out(draft, loose_words([new])[0])) if len(new.lines) < len(cue.lines) else new
