"""A new video with the captions drawn into the picture by libass."""

import math
import tempfile
from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace
from fractions import Fraction
from pathlib import Path

import av
import ffmpeg
from av.container import InputContainer

from wordcue.core.errors import WordcueError
from wordcue.core.files import atomic_output, check_writable
from wordcue.core.model import Picture
from wordcue.core.progress import Progress
from wordcue.formats import ass
from wordcue.formats.document import STAND_IN_PICTURE, Document
from wordcue.formats.timecode import standard_rate
from wordcue.media.probe import MediaInfo, picture_stream, probe, stream_end_s
from wordcue.media.source import Source, open_media, origin_s
from wordcue.media.tracks import Wanted
from wordcue.video import system_ffmpeg
from wordcue.video.fonts import check_fonts
from wordcue.video.soundtrack import soundtrack
from wordcue.video.system_ffmpeg import INSTALL_HINT, Node, components

BACKGROUND = "0x1C2230"
# Slides and screen recordings may change once a minute, but captions need frames to change on.
MIN_FRAME_RATE = 23
MAX_FRAME_RATE = 240
UNKNOWN_FRAME_RATE = Fraction(30)
MIN_HOLD_S = 0.25
HDR_TRANSFERS = (16, 18)  # PQ and HLG, as H.273 numbers them
HDR_WHITE_NITS = 203
H264 = {"c:v": "libx264", "preset": "veryfast", "crf": 18}
VP9 = {"c:v": "libvpx-vp9", "deadline": "realtime", "cpu-used": 6, "row-mt": 1, "crf": 22, "b:v": 0}


def burned_path(media: Path) -> Path:
    suffix = media.suffix if media.suffix.lower() in (".mov", ".mkv", ".webm") else ".mp4"
    return media.with_name(f"{media.stem}.captioned{suffix}")


def check_can_burn(media: Path, output: Path) -> None:
    """Fail now, before transcribing, if the burn could not follow."""
    muxer = system_ffmpeg.check_output(media, output)
    program = system_ffmpeg.find_ffmpeg("--burn")
    encoder = str(_video_options(muxer)["c:v"])
    for library, kind, name in (("libass", "filters", "ass"), (encoder, "encoders", encoder)):
        if name not in components(program, kind):
            raise WordcueError(f"{program}: was built without {library}, which --burn needs. Try: {INSTALL_HINT}.")


def burn(
    document: Document,
    media: Path,
    output: Path,
    *,
    force: bool = False,
    audio_track: Wanted = None,
    on_progress: Callable[[Progress], None] | None = None,
) -> tuple[str, ...]:
    """Returns what the user should be told."""
    check_can_burn(media, output)
    check_writable(output, force=force)
    program, muxer = system_ffmpeg.find_ffmpeg("--burn"), system_ffmpeg.check_output(media, output)
    info = probe(Source(media))
    total_ms = info.duration_ms or max((cue.end_ms for cue in document.cues), default=1000)
    canvas = _canvas(info.picture or STAND_IN_PICTURE)
    document = replace(document, transcript=replace(document.transcript, picture=canvas), start_timecode=None)

    def report(done_ms: int) -> None:
        if on_progress:
            on_progress(Progress("Burning", min(done_ms, total_ms), total_ms))

    with tempfile.TemporaryDirectory(prefix="wordcue-") as name, atomic_output(output, force=force) as draft:
        # ffmpeg runs in this folder, so that no name needs escaping in the filter graph.
        folder = Path(name)
        notices = check_fonts(program, document, media, folder)
        (folder / "captions.ass").write_bytes(ass.write(document).encode())
        with open_media(Source(media)) as container:
            source = system_ffmpeg.media_input(media, container)
            video = _video(program, source, container, canvas, notices)
        audio, options = soundtrack(media, source, info, audio_track or _heard(document, info), muxer, notices)
        options |= _video_options(muxer)
        if muxer in ("mp4", "mov"):
            options |= {"movflags": "+faststart"} | ({"timecode": canvas.timecode} if canvas.timecode else {})
        streams = [video.filter("ass", "captions.ass"), *audio]
        job = ffmpeg.output(*streams, system_ffmpeg.url(draft), f=muxer, max_muxing_queue_size=9999, **options)
        report(0)
        failure = f"{output}: the captions can't be burned in"
        system_ffmpeg.run(program, job.get_args(), folder, failure, report, leftovers=(folder, draft))
        report(total_ms)
    return tuple(notices)


def _heard(document: Document, info: MediaInfo) -> tuple[int, ...] | None:
    """The tracks that the words came from, if this media has them: it may be another copy."""
    origin = document.transcript.origin
    return origin.audio_tracks if origin and 0 < max(origin.audio_tracks, default=0) <= len(info.tracks) else None


def _canvas(picture: Picture) -> Picture:
    """Even sides, as the encoders need, and a steady frame rate."""
    rate = picture.frame_rate if picture.frame_rate and picture.frame_rate <= MAX_FRAME_RATE else UNKNOWN_FRAME_RATE
    width_px, height_px = (side + side % 2 for side in (picture.width_px, picture.height_px))
    return Picture(width_px, height_px, standard_rate(rate * math.ceil(MIN_FRAME_RATE / rate)), picture.timecode)


def _video(program: str, source: Node, container: InputContainer, canvas: Picture, notices: list[str]) -> Node:
    if (stream := picture_stream(container)) is None:
        return _background(container, canvas)
    video = source[str(stream.index)].filter("yadif", deint="interlaced")
    video = video.filter("scale", canvas.width_px, canvas.height_px).filter("setsar", 1)
    if stream.codec_context.color_trc in HDR_TRANSFERS:
        video = _without_hdr(program, video, notices)
    # Frames from zero to the end, also where the picture starts late or stops before the sound.
    video = video.filter("format", "yuv420p").filter("fps", str(canvas.frame_rate), start_time=0)
    sound_end_s = max((stream_end_s(audio) or 0 for audio in container.streams.audio), default=0)
    if (end_s := stream_end_s(stream)) and (hold_s := sound_end_s - end_s) > MIN_HOLD_S:
        video = video.filter("tpad", stop_mode="clone", stop_duration=f"{hold_s:.3f}")
    return video


def _background(container: InputContainer, canvas: Picture) -> Node:
    # An audio file's stated length may be only a guess, and its packets are quick to read.
    end_s = origin_s(container)
    with suppress(av.FFmpegError):
        for packet in container.demux(container.streams.audio):
            if packet.pts is not None and packet.time_base:
                end_s = max(end_s, (packet.pts + (packet.duration or 0)) * packet.time_base)
    size, duration_s = f"{canvas.width_px}x{canvas.height_px}", float(end_s - origin_s(container))
    return ffmpeg.input(f"color={BACKGROUND}:size={size}:rate={canvas.frame_rate}:duration={duration_s:.3f}", f="lavfi")


def _without_hdr(program: str, video: Node, notices: list[str]) -> Node:
    """On HDR, libass's white is the screen's brightest, and 8-bit video would band."""
    if "zscale" not in components(program, "filters"):
        notices.append("This ffmpeg has no zscale filter to convert HDR, so the captions may be glaringly bright.")
        return video
    notices.append("The video is HDR; the captioned copy is converted to standard range.")
    light = video.filter("zscale", transfer="linear", npl=HDR_WHITE_NITS).filter("format", "gbrpf32le")
    mapped = light.filter("zscale", primaries="bt709").filter("tonemap", "mobius", desat=0)
    return mapped.filter("zscale", transfer="bt709", matrix="bt709", range="tv")


def _video_options(muxer: str) -> dict[str, object]:
    return dict(VP9 if muxer == "webm" else H264)
