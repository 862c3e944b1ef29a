"""What the text stage knows of each language. languages/en.toml and de.toml explain the lists."""

import tomllib
from dataclasses import dataclass, field
from functools import cache
from pathlib import Path

from wordcue.text.word_classes import WordList, word_class, word_list

FOLDER = Path(__file__).parent / "languages"


@dataclass(frozen=True)
class Numbers:
    small: list[str]  # from zero to nine; "" where the word depends on its noun
    percent: list[str]
    percent_sign: str
    thousands_mark: str
    aliases: dict[str, str] = field(default_factory=dict)  # spellings that text2num lacks, and those that it knows


@dataclass(frozen=True)
class Conventions:
    language: str
    classes: WordList
    numbers: Numbers | None = None
    hesitations: frozenset[str] = frozenset()
    murmurs: frozenset[str] = frozenset()
    answers: frozenset[str] = frozenset()
    quoting: frozenset[str] = frozenset()
    stutters: frozenset[str] = frozenset()
    opening_stutters: frozenset[str] = frozenset()
    particles: frozenset[str] = frozenset()
    phrasal_verbs: frozenset[str] = frozenset()
    stranded: frozenset[str] = frozenset()
    shares: frozenset[str] = frozenset()
    linking: frozenset[str] = frozenset()
    never_last: frozenset[str] = frozenset()
    common: frozenset[str] = frozenset()
    also_names: frozenset[str] = frozenset()
    months: frozenset[str] = frozenset()
    scales: frozenset[str] = frozenset()
    figurative: frozenset[str] = frozenset()
    idioms: frozenset[str] = frozenset()

    def kind(self, key: str) -> str:
        return self.classes.kinds.get(key) or (word_class(key, self.classes) if key else "word")

    def is_common(self, key: str) -> bool:
        """Whether this is an everyday word, which has a capital only at the start of a sentence."""
        kind = self.classes.kinds.get(key)
        listed = kind not in (None, "title", "abbreviation") or key in self.common or key[:-1] in self.common
        return listed and key not in self.also_names


@cache
def conventions(language: str) -> Conventions:
    path = {path.stem: path for path in FOLDER.glob("*.toml")}.get(language)
    table = tomllib.loads(path.read_text("utf-8")) if path else {}
    numbers = Numbers(**table.pop("numbers")) if "numbers" in table else None
    lists = {name: frozenset(words.split()) for name, words in table.items()}
    return Conventions(language, word_list(language), numbers, **lists)
