"""Checking caption files: their language, their video, and the lines that can't be read."""

import re
from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from fractions import Fraction
from pathlib import Path

from wordcue.captions.check import Breach, check
from wordcue.captions.presets import load_preset
from wordcue.core.errors import UsageError, WordcueError
from wordcue.core.progress import OnProgress, ignore_progress
from wordcue.core.track import Cue
from wordcue.formats.reading import read_caption_file
from wordcue.media.source import Source
from wordcue.text.languages import parse_language
from wordcue.text.word_classes import looks_english

NAME_TAG = re.compile(r"\.([a-z]{2,3}(?:[-_][a-z0-9]{2,4})?)(?:\.(?:sdh|cc|hi|forced|default))*$", re.IGNORECASE)
SCRIPTS = {"ja": "[ぁ-ヿ]", "ko": "[가-힣]", "zh": "[一-鿿]", "th": "[ก-๛]", "hi": "[ऀ-ॿ]", "ar": "[ء-ي]", "ru": "[ыэё]"}
SAMPLE_CUES = 200
SCRIPT_SHARES = {"ru": 0.01}  # of the sample's characters; only these letters tell Russian from its neighbours
SCRIPT_SHARE = 0.15


@dataclass(frozen=True, slots=True)
class Report:
    preset: str
    language: str | None
    cues: int
    breaches: tuple[Breach, ...]


class FileChecker:
    """Checks any number of files against one preset. With `media`, the shot rules apply unless overridden."""

    def __init__(
        self,
        preset: str | Path = "default",
        *,
        overrides: Mapping[str, object] = {},
        language: str | None = None,
        media: Path | None = None,
    ) -> None:
        if overrides.get("shot_changes") and media is None:
            raise UsageError("--shot-changes needs the video. Give it with --media.")
        self._preset, self._media = preset, media
        self._overrides = {"shot_changes": media is not None, **overrides}
        self._language = language and parse_language(language)
        self._video: tuple[Fraction | None, tuple[int, ...] | None] | None = None
        load_preset(preset, overrides=self._overrides)

    def check(self, path: Path, on_progress: OnProgress = ignore_progress) -> Report:
        file = read_caption_file(path)
        language = self._language or _named_language(path) or _language_of_text(file.cues)
        preset = load_preset(self._preset, language=language, overrides=self._overrides)
        frame_rate, shots_ms = self._look(on_progress)
        breaches = [
            Breach(
                flaw.cues_before + 1,
                _time_ms(file.cues, flaw.cues_before),
                "syntax",
                f"line {flaw.line}: {flaw.message}",
            )
            for flaw in file.flaws
        ]
        breaches += check(
            file.cues, preset.rules, frame_rate=frame_rate, shots_ms=shots_ms, precision_ms=file.precision_ms
        )
        return Report(preset.name, language, len(file.cues), tuple(sorted(breaches, key=lambda breach: breach.cue)))

    def _look(self, on_progress: OnProgress) -> tuple[Fraction | None, tuple[int, ...] | None]:
        if self._media is not None and self._video is None:
            from wordcue.media.probe import probe
            from wordcue.media.shots import find_shots

            source = Source(self._media)
            if (picture := probe(source).picture) is None:
                raise WordcueError(f"{self._media}: has no picture. Give the video, or leave out --media.")
            self._video = (
                picture.frame_rate,
                find_shots(source, on_progress) if self._overrides["shot_changes"] else None,
            )
        return self._video or (None, None)


def _time_ms(cues: Sequence[Cue], count: int) -> int:
    return cues[min(count, len(cues)) - 1].end_ms if count and cues else 0


def _named_language(path: Path) -> str | None:
    with suppress(UsageError):
        # Most runs of three letters are some language's code, so only those with a two-letter code count.
        if (tag := NAME_TAG.search(path.stem)) and len(code := parse_language(tag[1])) == 2:
            return code
    return None


def _language_of_text(cues: Sequence[Cue]) -> str | None:
    """Enough to choose a preset's limits, which differ only for English and for other scripts."""
    sample = " ".join(cue.text for cue in cues[:SAMPLE_CUES]).lower()
    for code, letters in SCRIPTS.items():
        if len(re.findall(letters, sample)) > len(sample) * SCRIPT_SHARES.get(code, SCRIPT_SHARE):
            return code
    return "en" if looks_english(sample.split()) else None
