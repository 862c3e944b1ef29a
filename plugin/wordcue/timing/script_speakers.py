"""Who speaks in a script: its "ANNA:" lines, and the voices that were heard."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from itertools import islice
from typing import NamedTuple

from wordcue.core.model import Speaker, Word
from wordcue.text.words import split_words
from wordcue.timing.matching import Matcher
from wordcue.timing.units import SENTENCE_END, seam_before

LONGEST_NAME_WORDS = 4
NAME_PARTICLES = frozenset(["de", "van", "von", "der", "da", "di", "la", "le", "al", "bin", "and", "&"])
# Also as people dress it: ">> ANNA:", "**Anna:**" and "ANNA (laughing):".
_LABEL = re.compile(
    r"[-–—>*_ ]{0,8}(\w[\w .'’&#-]{0,39}?)[*_]{0,2} ?(?:\([^()]{0,60}\) ?)?[*_]{0,2}(?::[*_]{0,2}(?: |$)|： ?)"
)


class Label(NamedTuple):
    name: str  # as it was first spelt
    length: int  # of all that stands before the line's words


def find_labels(lines: Sequence[str]) -> dict[int, Label]:
    """What looks like a speaker's name at the start of a line, by the line's index."""
    spellings: dict[str, str] = {}
    labels = {}
    for index, line in enumerate(lines):
        if (found := _LABEL.match(line)) and _is_name(found[1]):
            labels[index] = Label(spellings.setdefault(found[1].casefold(), found[1]), found.end())
    return labels


def _is_name(text: str) -> bool:
    parts = text.split()
    in_lower_case = (part[0].islower() and part not in NAME_PARTICLES for part in parts)
    return (
        any(map(str.isalpha, text)) and len(parts) <= LONGEST_NAME_WORDS and (len(parts) == 1 or not any(in_lower_case))
    )


def true_labels(lines: Sequence[str], heard: Sequence[Word], language: str | None) -> dict[int, Label]:
    """Those that name a speaker: nobody says the name, as they do "Step 1:", and someone says what follows it."""
    labels = find_labels(lines)
    if not labels:
        return {}
    cuts = [labels[index].length if index in labels else 0 for index in range(len(lines))]
    parts = [
        split_words(part, language) for line, cut in zip(lines, cuts, strict=True) for part in (line[:cut], line[cut:])
    ]
    hits = iter(Matcher([word for part in parts for word in part], language).match(heard).hits)
    found = [list(islice(hits, len(part))) for part in parts]
    balance: Counter[str] = Counter()
    followed = set()
    for index, label in labels.items():
        is_said = any(
            hit and _letters(heard[hit.first]) == _letters(word)
            for word, hit in zip(parts[2 * index], found[2 * index], strict=True)
        )
        balance[label.name] += -1 if is_said else 1
        speech = found[2 * index + 1] or (found[2 * index + 3] if index + 1 < len(lines) else [])
        if label.name.isupper() or 2 * sum(map(bool, speech)) >= len(speech) > 0:
            followed.add(label.name)
    return {index: label for index, label in labels.items() if balance[label.name] >= 0 and label.name in followed}


def _letters(word: Word) -> str:
    return "".join(filter(str.isalnum, word.text)).casefold()


def with_speakers(
    words: Sequence[Word],
    voices: Sequence[str | None],
    names: Sequence[str | None],
    known: Sequence[Speaker],
    language: str | None,
) -> tuple[tuple[Word, ...], tuple[Speaker, ...]]:
    """Each word with a speaker, given the voice heard and the script's name for each, and those speakers.

    The script is right where it gives a name. Elsewhere a voice has the name that most of its words were given.
    """
    votes = Counter((voice, name) for voice, name in zip(voices, names, strict=True) if voice and name)
    named = {voice: name for (voice, name), _ in reversed(votes.most_common())}
    said = [name or (voice and named.get(voice, voice)) for voice, name in zip(voices, names, strict=True)]
    for index in reversed(range(1, len(said))):  # a word that the recogniser missed goes with its sentence
        if said[index - 1] is None and seam_before(words, index, language) != SENTENCE_END:
            said[index - 1] = said[index]
    for index in range(1, len(said)):
        said[index] = said[index] or said[index - 1]
    speakers = {speaker.id: speaker for speaker in known} | {name: Speaker(name, name) for name in set(names) if name}
    return (
        tuple(replace(word, speaker=speaker) for word, speaker in zip(words, said, strict=True)),
        tuple(speakers.get(speaker, Speaker(speaker)) for speaker in dict.fromkeys(said) if speaker),
    )
