"""The captions alone, on nothing: a transparent video to lay over a timeline, or one frame of it."""

import math
from pathlib import Path

import ffmpeg

from wordcue.core.errors import UsageError
from wordcue.core.files import atomic_output, check_writable
from wordcue.core.model import Picture
from wordcue.core.progress import OnProgress
from wordcue.formats.document import Document
from wordcue.video import system_ffmpeg
from wordcue.video.canvas import BT709_TAGS, UNKNOWN_FRAME_RATE, Canvas
from wordcue.video.drawing import drawing_of, ffmpeg_for, font_notices
from wordcue.video.system_ffmpeg import Node

# With a fixed quantiser, ProRes skips a search that would take most of the time.
PRORES = {"c:v": "prores_ks", "profile:v": "4444", "pix_fmt": "yuva444p10le", "qscale:v": 4, "vendor": "apl0"}
# Lossy VP9 leaves a faint veil where there should be nothing.
VP9 = {"c:v": "libvpx-vp9", "pix_fmt": "yuva420p", "lossless": 1, "deadline": "realtime", "cpu-used": 8, "row-mt": 1}
ENCODINGS: dict[str, dict[str, object]] = {".mov": PRORES | {"f": "mov"}, ".webm": VP9 | {"f": "webm"}}


def overlay_path(media: Path) -> Path:
    return media.with_name(f"{media.stem}.overlay.mov")


def check_can_overlay(media: Path, output: Path) -> str:
    """Fail now, before transcribing, if the overlay could not follow. Returns the program that will make it."""
    if output.suffix.lower() not in ENCODINGS:
        raise UsageError(f"{output}: can't be transparent. End the name in .mov (ProRes 4444) or .webm.")
    system_ffmpeg.check_output(media, output)
    return ffmpeg_for("--overlay", str(ENCODINGS[output.suffix.lower()]["c:v"]))


def overlay(
    document: Document, media: Path, output: Path, *, force: bool = False, on_progress: OnProgress | None = None
) -> tuple[str, ...]:
    """Returns what the user should be told."""
    program = check_can_overlay(media, output)
    check_writable(output, force=force)
    canvas = Canvas.of(media)
    picture, length_s = canvas.picture, canvas.length_s()
    drawing = drawing_of(document, picture)
    notices = font_notices(document, drawing, media)
    options = ENCODINGS[output.suffix.lower()] | (BT709_TAGS if canvas.is_bt709 else {"colorspace": "smpte170m"})
    if picture.timecode and options["f"] == "mov":
        options["timecode"] = picture.timecode
    with system_ffmpeg.working_folder() as folder, atomic_output(output, force=force) as draft:
        video = _with_alpha(drawing.script, folder, picture, 0, length_s)
        video = video.filter("scale", out_color_matrix="bt709" if canvas.is_bt709 else "bt601", out_range="tv")
        job = video.filter("format", options["pix_fmt"]).output(system_ffmpeg.url(draft), **options)
        with system_ffmpeg.reporting("Drawing the overlay", round(1000 * length_s), on_progress) as report:
            failure = f"{output}: the overlay can't be made"
            system_ffmpeg.run(program, job.get_args(), folder, failure, report, leftovers=(folder, draft))
    return tuple(notices)


def transparent(document: Document, folder: Path, picture: Picture, start_s: float, length_s: float) -> Node:
    """A stretch of the overlay, in RGB with straight alpha and timed from zero, for an ffmpeg that runs in `folder`."""
    span = math.floor(1000 * start_s), math.ceil(1000 * (start_s + length_s))
    return _with_alpha(drawing_of(document, picture, span).script, folder, picture, start_s, length_s)


def transparent_frame(document: Document, picture: Picture, time_ms: int) -> bytes:
    """A PNG."""
    program = system_ffmpeg.find_ffmpeg("Drawing captions")
    with system_ffmpeg.working_folder() as folder:
        return png_of(program, transparent(document, folder, picture, time_ms / 1000, 0), folder, "rgba")


def png_of(program: str, video: Node, folder: Path, pixels: str) -> bytes:
    job = video.output("frame.png", pix_fmt=pixels, compression_level=1, update=1, **{"frames:v": 1})
    system_ffmpeg.run(program, job.get_args(), folder, "The captions can't be drawn", leftovers=(folder,))
    return (folder / "frame.png").read_bytes()


def at_time(video: Node, start_s: float) -> Node:
    """The `ass` filter rounds a frame's time down to a millisecond, so it must not be a hair early."""
    return video.filter("settb", "AVTB").filter("setpts", f"PTS-STARTPTS+{round(1_000_000 * start_s) + 1}")


def _with_alpha(script: str, folder: Path, picture: Picture, start_s: float, length_s: float) -> Node:
    """Drawn on black and on white: what they differ by is what shows through.

    The `ass` filter's own alpha squares the opacity of a panel or a fade.
    """
    (folder / "captions.ass").write_bytes(script.encode())
    rate, size = picture.frame_rate or UNKNOWN_FRAME_RATE, f"{picture.width_px}x{picture.height_px}"

    def drawn_on(colour: str) -> Node:
        frames = ffmpeg.input(f"color={colour}:size={size}:rate={rate},format=gbrp", f="lavfi")
        frames = frames.filter("trim", end_frame=max(round(length_s * rate), 1))
        return (at_time(frames, start_s) if start_s else frames).filter("ass", "captions.ass")

    on_black = drawn_on("black").filter_multi_output("split")
    greens = [each.filter("extractplanes", "g") for each in (drawn_on("white"), on_black[0])]
    alpha = ffmpeg.filter(greens, "blend", all_mode="subtract").filter("lut", c0="255-val")
    video = ffmpeg.filter([on_black[1], alpha], "alphamerge").filter("unpremultiply", inplace=1)
    return video.filter("setpts", "PTS-STARTPTS")
