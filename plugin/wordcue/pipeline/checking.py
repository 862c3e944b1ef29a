"""Checking and fixing subtitles: their language, their video, and the lines that can't be read."""

import re
from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from fractions import Fraction
from pathlib import Path

from wordcue.captions.check import Breach
from wordcue.captions.check import check as check_cues
from wordcue.captions.fix import fix as fix_track
from wordcue.captions.presets import Preset, load_preset
from wordcue.captions.time_rules import RateSource, frame_rate_of
from wordcue.core.errors import UsageError, WordcueError
from wordcue.core.files import check_writable, write_bytes
from wordcue.core.notices import Notice
from wordcue.core.progress import OnProgress, ignore_progress
from wordcue.core.track import Cue, Track
from wordcue.formats import FORMATS, format_named, format_of
from wordcue.formats.caption_file import CaptionFile, Flaw
from wordcue.formats.document import Document
from wordcue.formats.reading import parse_captions, read_caption_file, whole
from wordcue.formats.retiming import retime
from wordcue.formats.timecode import parse_rate
from wordcue.media.source import Source
from wordcue.pipeline.delivery import STDOUT
from wordcue.text.languages import parse_language
from wordcue.text.word_classes import looks_english

NAME_TAG = re.compile(r"\.([a-z]{2,3}(?:[-_][a-z0-9]{2,4})?)(?:\.(?:sdh|cc|hi|forced|default))*$", re.IGNORECASE)
SCRIPTS = {"ja": "[ぁ-ヿ]", "ko": "[가-힣]", "zh": "[一-鿿]", "th": "[ก-๛]", "hi": "[ऀ-ॿ]", "ar": "[ء-ي]", "ru": "[ыэё]"}
SAMPLE_CUES = 200
SCRIPT_SHARES = {"ru": 0.01}  # of the sample's characters; only these letters tell Russian from its neighbours
SCRIPT_SHARE = 0.15
MOST_REWRITES = 4


@dataclass(frozen=True, slots=True)
class Report:
    """What a check found, or what is left after a fix."""

    preset: str
    language: str | None
    track: Track = field(repr=False)
    breaches: tuple[Breach, ...]
    frame_rate: Fraction
    frame_rate_from: RateSource  # "given" by the video, an option or the file; shown by the "times"; or "assumed"
    breaches_before: int | None = None  # where it was fixed
    notices: tuple[Notice, ...] = ()  # what the output's format couldn't hold
    stdout: bytes | None = field(default=None, repr=False)  # for the caller to print

    @property
    def cues(self) -> int:
        return len(self.track.cues)


def check(
    subtitles: str | Path | Track,
    *,
    preset: str | Path = "default",
    overrides: Mapping[str, object] = {},
    language: str | None = None,
    media: str | Path | None = None,
    fps: str | float | Fraction | None = None,
    format: str | None = None,
    encoding: str | None = None,
    on_progress: OnProgress | None = None,
) -> Report:
    """List where subtitles break a preset's rules. No model is loaded.

    Args:
        subtitles: A subtitle file, or a track.
        preset: The name of a built-in preset, or a TOML file.
        overrides: Any of a preset's keys, with the values to use instead.
        language: Chooses the preset's limits. By default it comes from the file's name or its text.
        media: The video, for its frame rate and cuts. With it the shot rules apply, unless overridden.
        fps: The frame rate where there is no video, such as 25 or "23.976". By default the times tell it.
        format: The format to be delivered, such as "scc", whose character set the text must keep to.
        encoding: The file's encoding, if it isn't Unicode.
        on_progress: Called while the video's cuts are found.
    """
    checker = Checker(preset, overrides, language, media, fps, format, encoding)
    return checker.check(subtitles, on_progress or ignore_progress)


def fix(
    subtitles: str | Path | Track,
    output: str | Path | None = None,
    *,
    force: bool = False,
    preset: str | Path = "default",
    overrides: Mapping[str, object] = {},
    language: str | None = None,
    media: str | Path | None = None,
    fps: str | float | Fraction | None = None,
    format: str | None = None,
    encoding: str | None = None,
    on_progress: OnProgress | None = None,
) -> Report:
    """Mend times and breaks, never a word. The report has the new track and what is left. Keywords are as for `check`.

    Args:
        output: Where to save it, in the format of its suffix. Without it nothing is written.
        force: Replace `output` if it exists.
    """
    checker = Checker(preset, overrides, language, media, fps, format, encoding)
    return checker.fix(subtitles, None if output is None else Path(output), force, on_progress or ignore_progress)


class Checker:
    """Checks or fixes any number of files, and looks at the video once. The arguments are those of `check`."""

    def __init__(
        self,
        preset: str | Path,
        overrides: Mapping[str, object],
        language: str | None,
        media: str | Path | None,
        fps: str | float | Fraction | None,
        format: str | None,
        encoding: str | None,
    ) -> None:
        if overrides.get("shot_changes") and media is None:
            raise UsageError("--shot-changes needs the video. Give it with --media.")
        self._preset, self._media, self._encoding = preset, media and Path(media), encoding
        self._overrides = {"shot_changes": media is not None, **overrides}
        self._language = language and parse_language(language)
        self._frame_rate = None if fps is None else parse_rate(str(fps))
        self._format = format and format.lower()
        self._video: tuple[Fraction | None, tuple[int, ...] | None] | None = None
        format_named(self._format or load_preset(preset).rules.delivery_format or "srt")
        load_preset(preset, overrides=self._overrides)

    def check(self, subtitles: str | Path | Track, on_progress: OnProgress = ignore_progress) -> Report:
        return self._report(*self._open(subtitles, on_progress))

    def fix(
        self, subtitles: str | Path | Track, output: Path | None, force: bool, on_progress: OnProgress = ignore_progress
    ) -> Report:
        named = None if output is None or output == STDOUT else _output_format(output, self._format, force)
        given, language, preset = self._open(subtitles, on_progress)
        before = len(self._report(given, language, preset).breaches)
        file = None if isinstance(given, Track) else whole(given)
        format = named or self._format or (file.format if file else "srt")
        track = self._fixed(given, language, preset, format)
        if output is None:
            return replace(
                self._report(track, language, preset, file.precision_ms if file else 1), breaches_before=before
            )
        notices = FORMATS[format].losses(self._document(track, preset, file))
        data, result = self._settled(file, track, format, language, preset)
        if output != STDOUT:
            write_bytes(output, data, force=force)
        report = self._report(result, language, preset)
        return replace(report, breaches_before=before, notices=notices, stdout=data if output == STDOUT else None)

    def _settled(
        self, file: CaptionFile | None, track: Track, format: str, language: str | None, preset: Preset
    ) -> tuple[bytes, CaptionFile | Track]:
        """The output, and it read again. A format may round times or add labels, so what it made is fixed in turn."""
        for _ in range(MOST_REWRITES):
            keeps_text = file and file.format == format and _differs_only_in_times(file, track)
            document = self._document(track, preset, file)
            if file and keeps_text:
                data = retime(file, [(cue.start_ms, cue.end_ms) for cue in track.cues])
            else:
                data = FORMATS[format].write(document)
            if FORMATS[format].read is None:
                return data, track
            if file and data == file.source.data:
                return data, file
            encoding = file.source.encoding if file and keeps_text else None
            name = f"fixed{FORMATS[format].suffix}"
            file = parse_captions(data, name, encoding=encoding, frame_rate=document.timeline.rate)
            track = self._fixed(file, language, preset, format)
            if track.cues == file.cues:
                break
        assert file
        return data, file

    def _open(
        self, subtitles: str | Path | Track, on_progress: OnProgress
    ) -> tuple[CaptionFile | Track, str | None, Preset]:
        given: CaptionFile | Track
        self._look(on_progress)
        if isinstance(subtitles, Track):
            given, language = subtitles, subtitles.language
        else:
            given = read_caption_file(Path(subtitles), encoding=self._encoding, frame_rate=self._rate(None))
            language = named_language(Path(subtitles)) or given.track.language
        language = self._language or language or language_of_text(given.cues)
        return given, language, load_preset(self._preset, language=language, overrides=self._overrides)

    def _fixed(self, given: CaptionFile | Track, language: str | None, preset: Preset, format: str) -> Track:
        track, file = (given, None) if isinstance(given, Track) else (given.track, given)
        fixed = fix_track(
            replace(track, language=language),
            preset.rules,
            frame_rate=self._rate(file),
            shots_ms=self._video and self._video[1],
            precision_ms=file.precision_ms if file else 1,
            one_at_a_time=FORMATS[format].one_at_a_time,  # its writer would stack cues, and so repeat their words
        )
        return replace(fixed, language=track.language or self._language)

    def _report(self, given: CaptionFile | Track, language: str | None, preset: Preset, step_ms: int = 1) -> Report:
        track, file = (given, None) if isinstance(given, Track) else (given.track, given)
        step_ms, rate = file.precision_ms if file else step_ms, self._rate(file)
        target = format_named(self._format or preset.rules.delivery_format or (file.format if file else "srt"))
        breaches = [
            Breach(each.cues_before + 1, _time_ms(track.cues, each), each.kind, f"line {each.line}: {each.message}")
            for each in (file.flaws if file else ())
        ]
        shots_ms = self._video and self._video[1]
        breaches += check_cues(
            track.cues, preset.rules, frame_rate=rate, shots_ms=shots_ms, precision_ms=step_ms, lacks=target.lacks
        )
        breaches.sort(key=lambda breach: breach.cue)
        return Report(preset.name, language, track, tuple(breaches), *frame_rate_of(track.cues, rate, step_ms))

    def _document(self, track: Track, preset: Preset, file: CaptionFile | None) -> Document:
        rate, source = frame_rate_of(track.cues, self._rate(file), file.precision_ms if file else 1)
        return replace(Document.of_track(track, frame_rate=None if source == "assumed" else rate), style=preset.style)

    def _rate(self, file: CaptionFile | None) -> Fraction | None:
        return (self._video[0] if self._video else None) or self._frame_rate or (file.frame_rate if file else None)

    def _look(self, on_progress: OnProgress) -> None:
        if self._media and self._video is None:
            from wordcue.media.probe import probe
            from wordcue.media.shots import find_shots

            source = Source(self._media)
            if (picture := probe(source).picture) is None:
                raise WordcueError(f"{self._media}: has no picture. Give the video, or leave out --media.")
            self._video = (
                picture.frame_rate,
                find_shots(source, on_progress) if self._overrides["shot_changes"] else None,
            )


def _output_format(output: Path, wanted: str | None, force: bool) -> str:
    """Fail now for an output that can't be written."""
    format = format_of(output)
    if FORMATS[format].holds is None and format != "json":
        raise UsageError(f"{output}: is a name for a transcript. --fix writes subtitles, such as .srt.")
    if wanted not in (None, format):
        raise UsageError(f"{output}: is not a name for -f {wanted}. Leave out -f, or change the name.")
    check_writable(output, force=force)
    return format


def _differs_only_in_times(file: CaptionFile, track: Track) -> bool:
    """Then the file's own bytes can be kept. Writing afresh also mends its syntax, and spares its word times."""
    if len(file.cues) != len(track.cues) or file.flaws:
        return False
    if file.rolls_up or track.word_times:
        return file.cues == track.cues
    return all(old.lines == new.lines for old, new in zip(file.cues, track.cues, strict=True))


def _time_ms(cues: Sequence[Cue], flaw: Flaw) -> int:
    if flaw.kind == "tag" and flaw.cues_before < len(cues):
        return cues[flaw.cues_before].start_ms
    return cues[min(flaw.cues_before, len(cues)) - 1].end_ms if flaw.cues_before and cues else 0


def named_language(path: Path) -> str | None:
    with suppress(UsageError):
        # Most runs of three letters are some language's code, so only those with a two-letter code count.
        if (tag := NAME_TAG.search(path.stem)) and len(code := parse_language(tag[1])) == 2:
            return code
    return None


def language_of_text(cues: Sequence[Cue]) -> str | None:
    """Enough to choose a preset's limits, which differ only for English and for other scripts."""
    sample = " ".join(cue.text for cue in cues[:SAMPLE_CUES]).lower()
    for code, letters in SCRIPTS.items():
        if len(re.findall(letters, sample)) > len(sample) * SCRIPT_SHARES.get(code, SCRIPT_SHARE):
            return code
    return "en" if looks_english(sample.split()) else None
