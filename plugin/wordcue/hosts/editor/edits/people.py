"""Naming speakers, and saying who says what."""

from collections.abc import Iterable
from dataclasses import replace

from wordcue.captions.dialogue import turn_starts, undashed
from wordcue.captions.speakers import MAX_NAME_LENGTH, speaker_names
from wordcue.core.errors import UsageError
from wordcue.core.model import Speaker
from wordcue.core.track import Cue
from wordcue.hosts.editor.edits.breaking import laid_out, recoloured
from wordcue.hosts.editor.edits.draft import Draft, map_words, word_range
from wordcue.hosts.editor.edits.retyping import tidied


def rename(draft: Draft, voice: str, name: str) -> Draft:
    name = " ".join(tidied(name).split())
    if len(name) > MAX_NAME_LENGTH:
        raise UsageError(f"A name has at most {MAX_NAME_LENGTH} characters.")
    names = speaker_names(draft.about.speakers)
    if any(other != voice and known.casefold() == name.casefold() for other, known in names.items()):
        raise UsageError(f"Another speaker is called {name}. If they are one person, merge them.")
    return _cast(
        draft, (replace(each, name=name or None) if each.id == voice else each for each in draft.about.speakers)
    )


def merge_speakers(draft: Draft, voice: str, into: str) -> Draft:
    """All that `voice` says becomes the other's."""
    _check_known(draft, into)
    if voice == into:
        return draft
    cues = [
        _revoiced(draft, cue, [into if word.speaker == voice else word.speaker for word in cue.words])
        for cue in draft.cues
    ]
    return recoloured(_cast(draft.with_cues(cues), (each for each in draft.about.speakers if each.id != voice)))


def assign(draft: Draft, index: int, first_ink: int, last_ink: int, voice: str | None) -> Draft:
    """The selected words, or with a mere cursor all that its word's speaker says in the cue. None is someone new."""
    if voice is None:
        taken = {speaker.id for speaker in draft.about.speakers}
        voice = next(str(number) for number in range(1, len(taken) + 2) if str(number) not in taken)
        draft = _cast(draft, (*draft.about.speakers, Speaker(voice)))
    _check_known(draft, voice)
    cue = draft.cues[index]
    chosen = set(word_range(cue, first_ink, last_ink))
    if first_ink == last_ink:
        speaking = {cue.words[number].speaker for number in chosen}
        chosen = {number for number, word in enumerate(cue.words) if word.speaker in speaking}
    voices = [voice if number in chosen else word.speaker for number, word in enumerate(cue.words)]
    return recoloured(draft.changed({index: [_revoiced(draft, cue, voices)]}))


def show_names(draft: Draft, is_on: bool) -> Draft:
    return replace(draft, track=replace(draft.track, speakers=draft.about.speakers if is_on else ()))


def _cast(draft: Draft, speakers: Iterable[Speaker]) -> Draft:
    return show_names(replace(draft, about=replace(draft.about, speakers=tuple(speakers))), bool(draft.track.speakers))


def _check_known(draft: Draft, voice: str) -> None:
    if all(speaker.id != voice for speaker in draft.about.speakers):
        raise UsageError("That speaker is gone. Choose another.")


def _revoiced(draft: Draft, cue: Cue, voices: list[str | None]) -> Cue:
    """Lines and dashes follow, where the cue gains or loses a turn."""
    remaining = iter(voices)
    new = map_words(cue, lambda word: replace(word, speaker=next(remaining)))
    if new is cue or turn_starts(bare := undashed(new)) == turn_starts(undashed(cue)):
        return new
    return replace(new, lines=laid_out(draft, [replace(word, speaker=word.speaker or "") for word in bare.words]))
