"""Speakers as the viewer meets them: their names, their labels and their colours."""

import functools
import re
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import cycle

from wordcue.captions.dialogue import inserted, line_dashes, opening_label, voices
from wordcue.core.errors import UsageError
from wordcue.core.model import Speaker, Transcript, Word, join_words
from wordcue.core.notices import Notice
from wordcue.core.styling import Run, runs_of, styled_parts
from wordcue.core.track import Track

MAX_SPEAKERS = 100
MAX_NAME_LENGTH = 60


@dataclass(frozen=True, slots=True)
class Cast:
    """What the user knows of the speakers."""

    count: int | None = None
    names: tuple[str, ...] = ()  # in order of appearance; "" leaves that voice as it is


def parse_speakers(value: bool | int | str | Sequence[str]) -> Cast:
    """From True, a count, or names: a list, or text with commas. Two or more names are also the count."""
    if value is True or value == "":
        return Cast()
    if isinstance(value, int) or (isinstance(value, str) and value.strip().lstrip("+-").isdecimal()):
        count = str(value).strip()
        if not count.isdecimal() or len(count) > 9 or not 1 <= int(count) <= MAX_SPEAKERS:
            raise UsageError(f"--speakers takes a count from 1 to {MAX_SPEAKERS}, or names; not {count[:20]}.")
        return Cast(int(count))
    parts = re.split("[,;，、]", value.rstrip(",; ")) if isinstance(value, str) else value
    names = tuple(" ".join(name.split()) for name in parts)
    if len(names) > MAX_SPEAKERS or any(len(name) > MAX_NAME_LENGTH for name in names):
        raise UsageError(f"--speakers takes up to {MAX_SPEAKERS} names of up to {MAX_NAME_LENGTH} characters each.")
    return Cast(len(names) if len(names) > 1 else None, names)


def speakers_of(transcript: Transcript) -> tuple[Speaker, ...]:
    """Those who say a word, in order of appearance."""
    known = {speaker.id: speaker for speaker in transcript.speakers}
    heard = dict.fromkeys(word.speaker for word in transcript.words)
    return tuple(known.get(voice, Speaker(voice)) for voice in heard if voice is not None)


def name_speakers(transcript: Transcript, cast: Cast) -> Transcript:
    """The transcript with the names given. Voices given the same name are one person, as all are if the count is 1."""
    found = speakers_of(transcript)
    notices = tuple(notice for notice in transcript.notices if getattr(notice, "kind", "") != "cast")
    if not transcript.words:
        return transcript
    if not found and (cast.count or 1) > 1:
        message = "The transcript doesn't say who speaks, so there are no labels. Caption the media again."
        return replace(transcript, notices=(*notices, Notice(message, "cast")))
    if not found or cast.count == 1:
        found = found[:1] or (Speaker("1"),)
        transcript = replace(transcript, words=tuple(replace(word, speaker=found[0].id) for word in transcript.words))
    if (given := cast.count or len(cast.names)) and given != len(found):
        heard = f"{len(found)} {'voice' if len(found) == 1 else 'voices'}"
        way_out = (
            "A count helps only while captioning media, and where each says enough."
            if cast.count
            else "Name them all, with commas."
        )
        notices += (Notice(f"The transcript has {heard}, and --speakers gives {given}. {way_out}", "cast"),)
    names = [*cast.names, *[""] * len(found)]
    people: dict[str | int, Speaker] = {}
    ids: dict[str | None, str] = {}
    for number, (speaker, name) in enumerate(zip(found, names, strict=False)):
        ids[speaker.id] = people.setdefault(name.casefold() or number, replace(speaker, name=name or speaker.name)).id
    words = transcript.words
    if len(people) < len(found):
        words = tuple(replace(word, speaker=ids.get(word.speaker)) for word in words)
    return replace(transcript, words=words, speakers=tuple(people.values()), notices=notices)


def speaker_names(speakers: Iterable[Speaker]) -> dict[str, str]:
    """What each is called, by id: their name, or else "Speaker 2"."""
    return {speaker.id: speaker.name or f"Speaker {number}" for number, speaker in enumerate(speakers, 1)}


def label_of(name: str) -> str:
    return f"{name.upper()}: "


def with_labels(track: Track) -> Track:
    """The track with "ANNA: " in its text at each change of speaker, for a format that can't name a voice."""
    names = speaker_names(track.speakers)
    if not names:
        return track
    cues = []
    voice = None
    for cue in track.cues:
        lines = list(cue.lines)
        for number, dash in enumerate(line_dashes([line[0].text for line in lines])):
            first, *rest = lines[number]
            if first.speaker != voice and first.speaker is not None and first.speaker in names:
                voice = first.speaker
                if not opening_label(join_words(lines[number])):  # the user's own stands
                    lines[number] = (inserted(first, label_of(names[voice]), first.text.index(dash) + len(dash)), *rest)
        cues.append(replace(cue, lines=tuple(lines)))
    return replace(track, cues=tuple(cues))


def without_labels(track: Track, known_names: Iterable[str]) -> Track:
    """The reverse of `with_labels`, with names for ids. Any other use of "NAME:" is the user's text, and stays."""
    spellings = {name.upper(): name for name in known_names}
    cues = []
    names: dict[str, None] = {}
    name = None
    for cue in track.cues:
        lines = []
        for line, dash in zip(cue.lines, line_dashes([line[0].text for line in cue.lines]), strict=True):
            label = opening_label(join_words(line))
            if label and (spoken := line[len(label.split()) :]):
                name = spellings.get(label[:-1], label[:-1])
                line, names[name] = (inserted(spoken[0], dash), *spoken[1:]), None
            lines.append(tuple(replace(word, speaker=name) for word in line) if name else line)
        cues.append(replace(cue, lines=tuple(lines)))
    if track.speakers or not (len(names) > 1 or names.keys() & spellings.values()):
        return track
    named = replace(track, cues=tuple(cues), speakers=tuple(Speaker(name, name) for name in names))
    is_ours = all(cue.words[0].speaker for cue in cues if cue.words and cue.kind != "sound")
    return (
        named
        if is_ours and [cue.text for cue in with_labels(named).cues] == [cue.text for cue in track.cues]
        else track
    )


def label_texts(words: Sequence[Word], speakers: Iterable[Speaker]) -> Mapping[int, str]:
    """The label that `with_labels` will put before each word that gets one, by the word's index."""
    names = speaker_names(speakers)
    said = voices(words) if names else []
    changes = ((index, voice) for index, voice in enumerate(said) if not index or voice != said[index - 1])
    return {index: label_of(names[voice]) for index, voice in changes if voice is not None and voice in names}


def with_colours(words: Sequence[Word], colours: Sequence[str], usual_colour: str) -> tuple[Word, ...]:
    """Each speaker's words in a colour, handed out in order of appearance. A colour that a word has already stays."""
    said = voices(words)
    given = dict(zip(dict.fromkeys(said), cycle(colours)))
    if len(given) < 2:
        return tuple(words)
    return tuple(
        word if given[voice].upper() == usual_colour.upper() else _coloured(word, given[voice])
        for word, voice in zip(words, said, strict=True)
    )


def _coloured(word: Word, colour: str) -> Word:
    return replace(word, runs=_coloured_runs(len(word.text), word.runs, colour))


@functools.lru_cache(1024)
def _coloured_runs(length: int, runs: tuple[Run, ...], colour: str) -> tuple[Run, ...]:
    parts = styled_parts(" " * length, runs)
    return runs_of(replace(style, colour=style.colour or colour) for part, style in parts for _ in part)
