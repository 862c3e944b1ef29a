"""Which files are made from captions, where they go, and what they may replace."""

import os
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, replace
from pathlib import Path

from wordcue.core.errors import UsageError
from wordcue.core.files import check_writable, make_folder, write_bytes
from wordcue.core.progress import OnProgress
from wordcue.formats import FORMATS, format_named, format_of
from wordcue.formats.timecode import check_start_timecode, parse_rate
from wordcue.media.source import Source
from wordcue.pipeline.ledger import Mark, keep_records, record_of
from wordcue.pipeline.options import Options
from wordcue.pipeline.result import Captions, check_not_media

STDOUT = Path("-")
UNKNOWN_LANGUAGE = "und"


@dataclass(frozen=True, slots=True)
class Done:
    media: Path
    outputs: tuple[Path, ...]
    captions: Captions
    notices: tuple[str, ...]
    stdout: bytes | None = None  # for the caller to print, as the library never does


@dataclass(frozen=True, slots=True)
class Delivery(Options):
    """Which files are made from captions."""

    formats: tuple[str, ...] = ()  # SRT if nothing else is asked for
    output: Path | None = None  # a caption file, STDOUT, or the video of `burn`, `embed` or `overlay`
    folder: Path | None = None
    language_suffix: bool = False
    karaoke: bool | None = None
    start_timecode: str | None = None
    fps: str | float | None = None  # to check the timecode by; the captions carry it to the writers
    timestamps: bool = False  # for each paragraph of a transcript
    burn: bool = False
    embed: bool = False
    overlay: bool = False
    background: Path | None = None  # a picture or a video to burn onto
    preview: bool = False  # a picture, in place of every other output
    preview_at: str | float | None = None
    preview_looks: bool = False
    force: bool = False
    keep_existing: bool = False  # without `force`: make only the outputs that are missing, instead of failing
    stem: str | None = None  # in place of the input's, where two inputs share one
    outdated: frozenset[Path] = frozenset()  # our own untouched outputs for a recording that has since grown

    def __post_init__(self) -> None:
        for name in self.formats:
            format_named(name)
        if self.output and self.folder:
            raise UsageError("Use -o for one file or -d for a folder, not both.")
        if self.background and not (self.burn or self.previews):
            raise UsageError("--background is for a video that is drawn here. Add --burn, or --preview.")
        if self.previews and self.output and not (self._names_preview or self.videos or self.formats):
            raise UsageError(f"{self.output}: a preview is a PNG. End its name in .png.")
        if self.output and (len(self.formats) > 1 or len(self.videos) > 1) and not self._names_video:
            raise UsageError("-o names one file, but several were asked for. Use -d to choose their folder.")
        if self.output and self.formats and self.output.suffix.lower() in {each.suffix for each in FORMATS.values()}:
            suffix = format_named(self.formats[0]).suffix
            if not suffix.endswith(self.output.suffix.lower()):
                raise UsageError(
                    f"{self.output}: is not a name for -f {self.formats[0]}. End it in {suffix}, or leave out -f."
                )

    @property
    def videos(self) -> list[str]:
        return [kind for kind in ("embed", "burn", "overlay") if getattr(self, kind)]

    @property
    def previews(self) -> bool:
        return self.preview or self.preview_looks or self.preview_at is not None

    def paths(self, named_after: Path, media: Path | None, language: str | None) -> dict[str, Path]:
        """Each output by its format, or by "burn", "embed", "overlay" or "preview"."""
        folder = self.folder or named_after.parent
        stem = self.stem or named_after.stem
        if self.previews:
            named = self.output if self._names_preview else None
            return {"preview": named or folder / f"{stem}.{'looks' if self.preview_looks else 'preview'}.png"}
        if self.language_suffix and not stem.endswith(tag := f".{language or UNKNOWN_LANGUAGE}"):
            stem += tag
        formats = [name.lower() for name in self.formats] or ([] if self.videos else ["srt"])
        paths = {name: folder / (stem + FORMATS[name].suffix) for name in formats}
        if self.videos:
            paths |= self._video_paths(folder, media)
        if self.output and self._names_video:
            paths[self.videos[0]] = self.output
        elif self.output:
            name = formats[0] if self.formats else "srt" if self.output == STDOUT else format_of(self.output)
            paths = {name: self.output} | {kind: paths[kind] for kind in self.videos}
        return paths

    def is_kept(self, path: Path) -> bool:
        return self.keep_existing and not self._may_replace(path) and path != STDOUT and os.path.isfile(path)  # noqa: PTH113

    def check(self, named_after: Path, media: Path | None, language: str | None, inputs: Iterable[Path] = ()) -> None:
        """Fail now for anything that would stop `deliver`. `inputs` are the job's other files."""
        paths = self.paths(named_after, media, language)
        if self.folder:
            make_folder(self.folder, "Choose another folder.")
        if self.previews and media is None:
            raise UsageError("--preview needs the video. Give it with --media.")
        inputs = [named_after, *inputs, *filter(None, [self.background])]
        for kind, path in paths.items():
            if path != STDOUT and not self.is_kept(path):
                self._check_spares_inputs(kind, path, media, inputs)
                if kind in FORMATS:
                    check_not_media(path)
                check_writable(path, force=self._may_replace(path))
        if self.karaoke and not any(kind not in FORMATS or FORMATS[kind].karaoke for kind in paths):
            able = ", ".join(name for name, format in FORMATS.items() if format.karaoke)
            raise UsageError(f"--karaoke needs --burn or a format that can highlight words: {able}.")
        if self.timestamps and not self.previews and paths.keys().isdisjoint(("txt", "md", "docx")):
            raise UsageError("--timestamps needs a transcript to read: -f txt, md or docx.")
        if media:
            self._check_media(media, paths)

    def deliver(
        self,
        captions: Captions,
        named_after: Path,
        media: Path | None,
        on_progress: OnProgress | None,
        audio_track: int | str | None = None,
    ) -> Done:
        wanted = self.paths(named_after, media, captions.transcript.language)
        if not captions.cues and (self.keep_existing or self.language_suffix) and not self.output:
            wanted = {
                kind: path for kind, path in wanted.items() if kind == "json"
            }  # players would offer an empty file
        paths = {kind: path for kind, path in wanted.items() if not self.is_kept(path)}
        # Every text is made before any is written, so that one that can't be leaves nothing behind.
        document = captions.document(self.karaoke, self.start_timecode)
        document = replace(document, name=named_after.stem, timestamps=self.timestamps)
        texts = {path: FORMATS[kind].write(document) for kind, path in paths.items() if kind in FORMATS}
        stdout = texts.pop(STDOUT, None)
        has_cues = any(kind not in FORMATS or FORMATS[kind].holds is not None for kind in paths)
        notices: tuple[str, ...] = captions.notices if has_cues else captions.transcript.notices
        notices += tuple(loss for kind in paths if kind in FORMATS for loss in FORMATS[kind].losses(document))
        notices += tuple(
            f"{path} was there already, and is kept." for kind, path in wanted.items() if kind not in paths
        )
        for kind, path in paths.items():
            if media and kind not in FORMATS:
                notices += self._draw(kind, captions, media, path, audio_track, on_progress)
        # After the videos, so that a burn that is stopped leaves nothing in the way of the same command.
        for path, text in texts.items():
            write_bytes(path, text, force=self._may_replace(path))
        return Done(named_after, tuple(paths.values()), captions, notices, stdout)

    def _draw(
        self,
        kind: str,
        captions: Captions,
        media: Path,
        path: Path,
        audio_track: int | str | None,
        on_progress: OnProgress | None,
    ) -> tuple[str, ...]:
        force, karaoke, background = self._may_replace(path), self.karaoke, self.background
        if kind == "embed":
            return captions.embed(media, path, force=force, karaoke=karaoke)
        if kind == "overlay":
            return captions.overlay(media, path, force=force, karaoke=karaoke, on_progress=on_progress)
        if kind == "preview":
            at, looks = self.preview_at, self.preview_looks
            notices = captions.preview(
                media, path, at=at, looks=looks, force=force, karaoke=karaoke, background=background
            )
            keep_records([path], Mark.of(media))
            return notices
        return captions.burn(
            media,
            path,
            force=force,
            karaoke=karaoke,
            audio_track=audio_track,
            background=background,
            on_progress=on_progress,
        )

    def _may_replace(self, path: Path) -> bool:
        # Looks are tried one after another, so our own untouched preview is not worth keeping.
        is_last_preview = self.previews and (record := record_of(path)) is not None and record.is_untouched(path)
        return self.force or path in self.outdated or is_last_preview

    @property
    def _names_preview(self) -> bool:
        return self.output is not None and self.output.suffix.lower() == ".png"

    def _check_spares_inputs(self, kind: str, path: Path, media: Path | None, inputs: Iterable[Path]) -> None:
        if media and is_same_file(path, media):
            raise UsageError(f"{path}: is the media itself, which is never replaced. Choose another name.")
        for given in inputs:
            is_named = (
                path == self.output
                and kind in FORMATS
                and any(suffix.endswith(given.suffix.lower()) for suffix in FORMATS[kind].suffixes)
            )
            if is_same_file(path, given) and not (is_named and given.suffix):
                way_out = "Choose another place with -o or -d, or name it with -o in its own format to replace it."
                raise UsageError(f"{path}: is one of this job's inputs. {way_out}")

    @property
    def _names_video(self) -> bool:
        if self.output in (None, STDOUT) or len(self.videos) != 1:
            return False
        return not any(str(self.output).lower().endswith(format.suffix) for format in FORMATS.values())

    def _video_paths(self, folder: Path, media: Path | None) -> dict[str, Path]:
        from wordcue.video.burn import burned_path
        from wordcue.video.embed import embedded_path
        from wordcue.video.overlay import overlay_path

        if media is None:
            raise UsageError("--burn, --embed and --overlay need the video. Give it with --media.")
        names = {"burn": burned_path, "embed": embedded_path, "overlay": overlay_path}
        named = media.with_name(self.stem + media.suffix) if self.stem else media
        return {kind: folder / names[kind](named).name for kind in self.videos}

    def _check_media(self, media: Path, paths: Mapping[str, Path]) -> None:
        if "burn" in paths:
            from wordcue.video.burn import check_can_burn

            check_can_burn(media, paths["burn"], self.background)
        if "overlay" in paths:
            from wordcue.video.overlay import check_can_overlay

            check_can_overlay(media, paths["overlay"])
        if "preview" in paths:
            from wordcue.pipeline.previewing import check_can_preview

            check_can_preview(self.preview_at)
        if "embed" in paths:
            from wordcue.video.embed import check_can_embed

            check_can_embed(media, paths["embed"])
        if self.start_timecode:
            from wordcue.media.probe import probe

            check_start_timecode(
                self.start_timecode, probe(Source(media)).picture, parse_rate(self.fps) if self.fps else None
            )


def is_same_file(one: Path, other: Path) -> bool:
    return os.path.exists(one) and os.path.exists(other) and one.samefile(other)  # noqa: PTH110 (Path.exists can raise)
