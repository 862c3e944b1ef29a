"""All that is to be done to one file, and where the results go: what commands, batches and clusters pass around."""

import glob
import os
from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import TYPE_CHECKING

from wordcue.captions.presets import load_preset
from wordcue.core.errors import UsageError
from wordcue.core.files import check_writable, make_folder, write_text
from wordcue.core.model import Transcript
from wordcue.core.progress import OnProgress
from wordcue.formats import FORMATS, format_named, format_of
from wordcue.formats.timecode import check_start_timecode
from wordcue.media.source import Source
from wordcue.pipeline import cache as transcripts
from wordcue.pipeline.api import render
from wordcue.pipeline.result import Captions

if TYPE_CHECKING:
    from wordcue.pipeline.transcriber import Transcriber

STDOUT = Path("-")
UNKNOWN_LANGUAGE = "und"


@dataclass(frozen=True, slots=True)
class Done:
    media: Path
    outputs: tuple[Path, ...]
    captions: Captions
    notices: tuple[str, ...]
    stdout: str | None = None  # for the caller to print, as the library never does


@dataclass(frozen=True, slots=True)
class Delivery:
    """Which files are made from captions."""

    formats: tuple[str, ...] = ()  # SRT if nothing else is asked for
    output: Path | None = None  # a caption file, STDOUT, or the video of `burn` or `embed`
    folder: Path | None = None
    language_suffix: bool = False
    karaoke: bool | None = None
    start_timecode: str | None = None
    burn: bool = False
    embed: bool = False
    force: bool = False
    keep_existing: bool = False  # without `force`: make only the outputs that are missing, instead of failing
    stem: str | None = None  # in place of the input's, where two inputs share one

    def __post_init__(self) -> None:
        for name in self.formats:
            format_named(name)
        if self.output and self.folder:
            raise UsageError("Use -o for one file or -d for a folder, not both.")
        if self.output and (len(self.formats) > 1 or (self.burn and self.embed)) and not self._names_video:
            raise UsageError("-o names one file, but several were asked for. Use -d to choose their folder.")
        if self.output and self.formats and self.output.suffix.lower() in {each.suffix for each in FORMATS.values()}:
            suffix = format_named(self.formats[0]).suffix
            if not suffix.endswith(self.output.suffix.lower()):
                raise UsageError(
                    f"{self.output}: is not a name for -f {self.formats[0]}. End it in {suffix}, or leave out -f."
                )

    def paths(self, named_after: Path, media: Path | None, language: str | None) -> dict[str, Path]:
        """Each output by its format, or by "burn" or "embed"."""
        folder = self.folder or named_after.parent
        stem = self.stem or named_after.stem
        if self.language_suffix and not stem.endswith(tag := f".{language or UNKNOWN_LANGUAGE}"):
            stem += tag
        formats = [name.lower() for name in self.formats] or ([] if self.burn or self.embed else ["srt"])
        paths = {name: folder / (stem + FORMATS[name].suffix) for name in formats}
        if self.burn or self.embed:
            paths |= self._video_paths(folder, media)
        if self.output and self._names_video:
            paths["burn" if self.burn else "embed"] = self.output
        elif self.output:
            name = formats[0] if self.formats else "srt" if self.output == STDOUT else format_of(self.output)
            paths = {name: self.output} | {kind: paths[kind] for kind in ("burn", "embed") if kind in paths}
        return paths

    def is_kept(self, path: Path) -> bool:
        return self.keep_existing and not self.force and path != STDOUT and os.path.isfile(path)  # noqa: PTH113

    def check(self, named_after: Path, media: Path | None, language: str | None) -> None:
        """Fail now for anything that would stop `deliver`."""
        paths = self.paths(named_after, media, language)
        if self.folder:
            make_folder(self.folder, "Choose another folder.")
        for path in paths.values():
            if path != STDOUT and not self.is_kept(path):
                if media and path.exists() and path.samefile(media):
                    raise UsageError(f"{path}: is the media itself, which is never replaced. Choose another name.")
                check_writable(path, force=self.force)
        if self.karaoke and not any(kind not in FORMATS or FORMATS[kind].karaoke for kind in paths):
            able = ", ".join(name for name, format in FORMATS.items() if format.karaoke)
            raise UsageError(f"--karaoke needs --burn or a format that can highlight words: {able}.")
        if media:
            self._check_media(media, paths)

    def deliver(
        self,
        captions: Captions,
        named_after: Path,
        media: Path | None,
        on_progress: OnProgress | None,
        audio_track: str | None = None,
    ) -> Done:
        wanted = self.paths(named_after, media, captions.transcript.language)
        paths = {kind: path for kind, path in wanted.items() if not self.is_kept(path)}
        # Every text is made before any is written, so that one that can't be leaves nothing behind.
        texts = {
            path: captions.text(kind, karaoke=self.karaoke, start_timecode=self.start_timecode)
            for kind, path in paths.items()
            if kind in FORMATS
        }
        stdout = texts.pop(STDOUT, None)
        notices: tuple[str, ...] = captions.transcript.notices
        notices += tuple(
            f"{path} was there already, and is kept." for kind, path in wanted.items() if kind not in paths
        )
        if media and "embed" in paths:
            notices += captions.embed(media, paths["embed"], force=self.force, karaoke=self.karaoke)
        if media and "burn" in paths:
            notices += captions.burn(
                media,
                paths["burn"],
                force=self.force,
                karaoke=self.karaoke,
                audio_track=audio_track,
                on_progress=on_progress,
            )
        # After the videos, so that a burn that is stopped leaves nothing in the way of the same command.
        for path, text in texts.items():
            write_text(path, text, force=self.force)
        return Done(named_after, tuple(paths.values()), captions, notices, stdout)

    @property
    def _names_video(self) -> bool:
        if self.output in (None, STDOUT) or self.burn == self.embed:
            return False
        return not any(str(self.output).lower().endswith(format.suffix) for format in FORMATS.values())

    def _video_paths(self, folder: Path, media: Path | None) -> dict[str, Path]:
        from wordcue.video.burn import burned_path
        from wordcue.video.embed import embedded_path

        if media is None:
            raise UsageError("--burn and --embed need the video. Give it with --media.")
        wanted = (("burn", self.burn, burned_path), ("embed", self.embed, embedded_path))
        named = media.with_name(self.stem + media.suffix) if self.stem else media
        return {kind: folder / name(named).name for kind, asked, name in wanted if asked}

    def _check_media(self, media: Path, paths: Mapping[str, Path]) -> None:
        if self.burn:
            from wordcue.video.burn import check_can_burn

            check_can_burn(media, paths["burn"])
        if self.embed:
            from wordcue.video.embed import check_can_embed

            check_can_embed(media, paths["embed"])
        if self.start_timecode:
            from wordcue.media.probe import probe

            check_start_timecode(self.start_timecode, probe(Source(media)).picture)


@dataclass(frozen=True, slots=True)
class Job:
    """The fields are those of `wordcue.caption`."""

    delivery: Delivery = Delivery()
    preset: str | Path = "default"
    overrides: Mapping[str, object] = field(default_factory=dict)
    backend: str = "auto"
    model: str | None = None
    device: str = "auto"
    options: Mapping[str, str] = field(default_factory=dict)
    language: str | None = None
    audio_track: str | None = None
    glossary: Path | None = None
    script: Path | None = None
    keep_script_lines: bool = False
    translate: bool = False
    cache: bool = True

    def transcriber(self) -> "Transcriber":
        from wordcue.pipeline.transcriber import Transcriber

        return Transcriber(self.backend, self.model, self.device, self.options)

    def outputs(self, media: Path, language: str | None = None) -> list[Path]:
        return list(self.delivery.paths(media, media, language or self._known_language()).values())

    def check(self) -> None:
        """Fail now for a mistake that would stop every file."""
        load_preset(self.preset, overrides=self.overrides)
        self._known_language()
        if self.glossary:
            from wordcue.backends.glossary import read_glossary

            read_glossary(self.glossary)

    def finished(self, media: Path, transcriber: "Transcriber") -> bool:
        """Whether every output is there, and is to be kept."""
        Source(media).check_exists()
        return all(map(self.delivery.is_kept, self.outputs(media, self._language_in_names(media, transcriber))))

    def run(self, media: Path, transcriber: "Transcriber", on_progress: OnProgress | None = None) -> Done:
        load_preset(self.preset, overrides=self.overrides)
        Source(media).check_exists()
        self.delivery.check(media, media, self._language_in_names(media, transcriber))
        captions = self.captions(media, transcriber, on_progress)
        return self.delivery.deliver(captions, media, media, on_progress, self.audio_track)

    def captions(self, media: Path, transcriber: "Transcriber", on_progress: OnProgress | None = None) -> Captions:
        """The captions alone, with nothing delivered."""
        transcript = transcriber.transcribe(
            media,
            language=self.language,
            audio_track=self.audio_track,
            glossary=self.glossary or (),
            script=self.script,
            keep_script_lines=self.keep_script_lines,
            translate=self.translate,
            cache=self.cache,
            on_progress=on_progress,
        )
        if entry := self._language_entry(media):
            transcripts.store(entry, Transcript((), transcript.language))
        return render(
            transcript,
            preset=self.preset,
            overrides=self.overrides,
            media=media,
            cache=self.cache,
            on_progress=on_progress,
        )

    def _known_language(self) -> str | None:
        if self.translate or not self.language:
            return "en" if self.translate else None
        from wordcue.text.languages import parse_language

        return parse_language(self.language)

    def _language_in_names(self, media: Path, transcriber: "Transcriber") -> str | None:
        """Beside a film.de.srt, only the spoken language tells our own output from a downloaded translation."""
        if not self._is_named_by_speech or self.delivery.force or not self._has_tagged_outputs(media):
            return self._known_language()
        entry = self._language_entry(media)
        remembered = transcripts.load(entry) if entry else None
        if remembered is None:
            remembered = Transcript((), transcriber.detect_language(media, audio_track=self.audio_track))
            if entry:
                transcripts.store(entry, remembered)
        return remembered.language

    @property
    def _is_named_by_speech(self) -> bool:
        return self.delivery.language_suffix and not self.delivery.output and not self._known_language()

    def _has_tagged_outputs(self, media: Path) -> bool:
        first = self.outputs(media)[0]
        stem, tag, suffix = first.name.rpartition(f".{UNKNOWN_LANGUAGE}.")
        return bool(tag) and any(first.parent.glob(f"{glob.escape(stem)}.*.{glob.escape(suffix)}"))

    def _language_entry(self, media: Path) -> Path | None:
        if not (self.cache and self._is_named_by_speech):
            return None
        return transcripts.MediaCache(Source(media)).path(("language", self.audio_track), ".language")
