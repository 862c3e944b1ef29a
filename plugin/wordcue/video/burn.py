"""A new video with the captions drawn into the picture by libass."""

from pathlib import Path

import ffmpeg

from wordcue.core.files import atomic_output, check_writable
from wordcue.core.progress import OnProgress
from wordcue.formats.document import Document
from wordcue.media.probe import MediaInfo, probe
from wordcue.media.source import Source, open_media
from wordcue.media.tracks import Wanted
from wordcue.video import system_ffmpeg
from wordcue.video.canvas import BT709_TAGS, Canvas
from wordcue.video.drawing import drawing_of, ffmpeg_for, font_notices, for_bt709
from wordcue.video.soundtrack import soundtrack

H264 = {"c:v": "libx264", "preset": "veryfast", "crf": 18}
VP9 = {"c:v": "libvpx-vp9", "deadline": "realtime", "cpu-used": 6, "row-mt": 1, "crf": 22, "b:v": 0}


def burned_path(media: Path) -> Path:
    suffix = media.suffix if media.suffix.lower() in (".mov", ".mkv", ".webm") else ".mp4"
    return media.with_name(f"{media.stem}.captioned{suffix}")


def check_can_burn(media: Path, output: Path, background: Path | None = None) -> str:
    """Fail now, before transcribing, if the burn could not follow. Returns the program that will do it."""
    muxer = system_ffmpeg.check_output(media, output)
    if background:
        system_ffmpeg.check_output(background, output)
        Canvas.of(media, background)
    return ffmpeg_for("--burn", str(_video_options(muxer)["c:v"]))


def burn(
    document: Document,
    media: Path,
    output: Path,
    *,
    force: bool = False,
    audio_track: Wanted = None,
    background: Path | None = None,
    on_progress: OnProgress | None = None,
) -> tuple[str, ...]:
    """Returns what the user should be told."""
    program, muxer = check_can_burn(media, output, background), system_ffmpeg.check_output(media, output)
    check_writable(output, force=force)
    info, canvas = probe(Source(media)), Canvas.of(media, background)
    total_ms = info.duration_ms or max((cue.end_ms for cue in document.cues), default=1000)
    drawing = drawing_of(document, canvas.picture)
    notices = font_notices(document, drawing, media)
    with system_ffmpeg.working_folder() as folder, atomic_output(output, force=force) as draft:
        script = (
            for_bt709(program, drawing.script, folder) if canvas.is_bt709 and not drawing.is_foreign else drawing.script
        )
        (folder / "captions.ass").write_bytes(script.encode())
        with open_media(Source(media)) as container:
            source = system_ffmpeg.media_input(media, container)
        video = canvas.video(program, source, folder, notices).filter("ass", "captions.ass")
        audio, options = soundtrack(media, source, info, audio_track or _heard(document, info), muxer, notices)
        options |= _video_options(muxer) | ({} if canvas.is_own else BT709_TAGS)
        if muxer in ("mp4", "mov"):
            timecode = canvas.picture.timecode
            options |= {"movflags": "+faststart"} | ({"timecode": timecode} if timecode else {})
        job = ffmpeg.output(video, *audio, system_ffmpeg.url(draft), f=muxer, max_muxing_queue_size=9999, **options)
        with system_ffmpeg.reporting("Burning", total_ms, on_progress) as report:
            failure = f"{output}: the captions can't be burned in"
            system_ffmpeg.run(program, job.get_args(), folder, failure, report, leftovers=(folder, draft))
    return tuple(notices)


def _heard(document: Document, info: MediaInfo) -> tuple[int, ...] | None:
    """The tracks that the words came from, if this media has them: it may be another copy."""
    origin = document.transcript.origin
    return origin.audio_tracks if origin and 0 < max(origin.audio_tracks, default=0) <= len(info.tracks) else None


def _video_options(muxer: str) -> dict[str, object]:
    return dict(VP9 if muxer == "webm" else H264)
