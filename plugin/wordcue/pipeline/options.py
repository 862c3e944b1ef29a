"""Every option of the pipeline, stated once. The command, the Python calls and the hosts all fill these in."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, fields, replace
from fractions import Fraction
from pathlib import Path
from typing import TYPE_CHECKING, Any, Self

from wordcue.core.errors import UsageError
from wordcue.core.model import Task

if TYPE_CHECKING:
    from wordcue.captions.presets import Preset
    from wordcue.captions.speakers import Cast
    from wordcue.text.style import Wording


@dataclass(frozen=True, slots=True)
class Options:
    @classmethod
    def among(cls, named: Mapping[str, Any]) -> Self:
        """From a call's or a command's arguments, which have the fields' names."""
        return cls(**{each.name: named[each.name] for each in fields(cls) if each.name in named})

    def files(self) -> dict[str, Path]:
        """The user's files that these options name, by option. No output may replace one."""
        from wordcue.captions.presets import preset_names

        values = {each.name: getattr(self, each.name) for each in fields(self) if each.metadata == IS_FILE}
        if str(values.get("preset")).lower() in preset_names():
            del values["preset"]
        return {name: Path(value) for name, value in values.items() if isinstance(value, str | Path)}

    def with_absolute_paths(self) -> Self:
        paths: dict[str, Any] = {name: path.absolute() for name, path in self.files().items()}
        return replace(self, **paths)


IS_FILE = {"file": True}


@dataclass(frozen=True, slots=True)
class ModelOptions(Options):
    """Which model is loaded."""

    backend: str = "auto"
    model: str | Path | None = None
    device: str = "auto"
    options: Mapping[str, str] = field(default_factory=dict)


@dataclass(frozen=True, slots=True)
class SpeechOptions(Options):
    """What is heard, and how. A change to any of these makes another transcript."""

    language: str | None = None
    audio_track: int | str | None = None
    glossary: str | Path | Sequence[str] | None = field(default=(), metadata=IS_FILE)
    script: str | Path | None = field(default=None, metadata=IS_FILE)
    keep_script_lines: bool = False
    lyrics: str | Path | None = field(default=None, metadata=IS_FILE)
    translate: bool = False
    sounds: bool = False
    speaker_count: int | None = None  # a job takes these two from `speakers`
    needs_speakers: bool = False  # even if that means fetching a model
    encoding: str | None = field(default=None, compare=False, repr=False)  # files count by their content

    def __post_init__(self) -> None:
        if self.speaker_count is not None and self.speaker_count < 1:
            raise UsageError(
                f"speaker_count must be 1 or more, not {self.speaker_count}. Leave it out to have it found."
            )
        if self.lyrics is not None and (self.script is not None or self.translate):
            other = "--translate" if self.translate else "--script"
            raise UsageError(f"--lyrics gives all the words as they are sung, so it can't be used with {other}.")
        if self.keep_script_lines and self.script is None and self.lyrics is None:
            raise UsageError("--keep-script-lines needs a script. Give one with --script.")
        if self.script is not None and self.translate:
            raise UsageError("A script is timed against what is said, so it can't be used with --translate.")

    @property
    def task(self) -> Task:
        if self.lyrics is not None:
            return "lyrics"
        return "translate" if self.translate else "transcribe" if self.script is None else "script"

    @property
    def spoken_language(self) -> str | None:
        if not self.language:
            return None
        from wordcue.text.languages import parse_language

        return parse_language(self.language)

    @property
    def written_language(self) -> str | None:
        """None until the speech has been heard."""
        spoken = self.spoken_language
        return "en" if self.translate else spoken

    def terms(self) -> tuple[str, ...]:
        if not isinstance(self.glossary, str | Path):
            return tuple(self.glossary or ())
        from wordcue.text.glossary import read_glossary

        return read_glossary(Path(self.glossary), self.encoding)


@dataclass(frozen=True, slots=True)
class CaptionOptions(Options):
    """How a transcript becomes cues. None of these needs a model."""

    preset: str | Path = field(default="default", metadata=IS_FILE)
    overrides: Mapping[str, object] = field(default_factory=dict)
    edits: str | Path | None = field(default=None, metadata=IS_FILE)
    speakers: bool | int | str | Sequence[str] | None = None
    sounds: bool = False
    verbatim: bool = False
    replacements: str | Path | Mapping[str, str] | None = field(default=None, metadata=IS_FILE)
    mask: str | Path | Sequence[str] | None = field(default=None, metadata=IS_FILE)
    # These say how to read and write, and ask for no other cues.
    encoding: str | None = field(default=None, compare=False)
    fps: str | float | None = field(default=None, compare=False)

    @property
    def frame_rate(self) -> Fraction | None:
        from wordcue.formats.timecode import parse_rate

        return None if self.fps is None else parse_rate(self.fps)

    @property
    def cast(self) -> "Cast | None":
        """None unless speakers are to be labelled."""
        from wordcue.captions.speakers import parse_speakers

        return None if self.speakers is None or self.speakers is False else parse_speakers(self.speakers)

    def wording(self, glossary: Sequence[str] = ()) -> "Wording":
        from wordcue.text.glossary import read_glossary
        from wordcue.text.replacements import read_replacements
        from wordcue.text.style import Wording

        pairs, mask = self.replacements or {}, self.mask or ()
        return Wording(
            self.verbatim,
            tuple(glossary),
            read_replacements(Path(pairs), self.encoding) if isinstance(pairs, str | Path) else tuple(pairs.items()),
            read_glossary(Path(mask), self.encoding) if isinstance(mask, str | Path) else tuple(mask),
        )

    def load_preset(self, language: str | None = None) -> "Preset":
        from wordcue.captions.presets import load_preset

        _ = self.cast, self.frame_rate  # a mistake in these should cost no time either
        return load_preset(self.preset, language=language, overrides=self.overrides)
