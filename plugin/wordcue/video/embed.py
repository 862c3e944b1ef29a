"""A copy of the media with the captions as a subtitle track. Nothing is encoded again."""

import tempfile
from collections.abc import Sequence
from dataclasses import replace
from itertools import islice
from pathlib import Path

import ffmpeg
from av.container import InputContainer
from av.stream import Disposition, Stream

from wordcue.core.errors import MediaError
from wordcue.core.files import atomic_output
from wordcue.formats import FORMATS
from wordcue.formats.document import Document
from wordcue.media.probe import probe
from wordcue.media.source import Source, open_media
from wordcue.text.languages import base_language, language_name, three_letter
from wordcue.video import system_ffmpeg

# The format that each muxer is given, and the codec in which it stores it.
TRACKS = {"mp4": ("srt", "mov_text"), "mov": ("srt", "mov_text"), "matroska": ("srt", "copy"), "webm": ("vtt", "copy")}
KARAOKE_FORMATS = {"matroska": "ass", "webm": "vtt"}
# MOV numbers its languages. ffmpeg knows most by their bibliographic codes, and these by others.
QUICKTIME_LANGUAGES = {"cs": "ces", "fr": "fra", "hr": "hr ", "ro": "ron", "sk": "slk", "sr": "sr ", "sv": "sve"}


def embedded_path(media: Path) -> Path:
    """The same container if it takes subtitles, and otherwise Matroska, which holds nearly any stream."""
    suffix = media.suffix if media.suffix.lower() in system_ffmpeg.MUXERS else ".mkv"
    return media.with_name(f"{media.stem}.subtitled{suffix}")


def check_can_embed(media: Path, output: Path | None = None) -> None:
    """Fail now, before transcribing, if the embedding could not follow."""
    system_ffmpeg.check_output(media, output or embedded_path(media))
    system_ffmpeg.find_ffmpeg("--embed")


def embed(document: Document, media: Path, output: Path, *, force: bool = False) -> tuple[str, ...]:
    """Returns what the user should be told."""
    muxer, program = system_ffmpeg.check_output(media, output), system_ffmpeg.find_ffmpeg("--embed")
    if not document.cues:
        raise MediaError(media, "no speech was found, so there are no captions to embed.")
    notices: list[str] = []
    format, codec = TRACKS[muxer]
    if document.karaoke and muxer not in KARAOKE_FORMATS:
        notices.append("MP4 and MOV subtitles can't highlight words, so the track is plain. Use --burn for karaoke.")
        document = replace(document, karaoke=False)
    format = KARAOKE_FORMATS[muxer] if document.karaoke else format
    if muxer == "matroska" and document.track.native and document.track.native.format == "ass":
        format = "ass"  # with its styles
    notices += FORMATS[format].losses(document)
    transcript = replace(document.transcript, picture=probe(Source(media)).picture)
    data = FORMATS[format].write(replace(document, transcript=transcript, start_timecode=None))
    with tempfile.TemporaryDirectory(prefix="wordcue-") as name, atomic_output(output, force=force) as draft:
        track = Path(name) / f"captions{FORMATS[format].suffix}"
        track.write_bytes(data)
        with open_media(Source(media)) as container:
            source = system_ffmpeg.media_input(media, container)
            covers = [stream for stream in container.streams.video if _is_cover(stream) and muxer == "matroska"]
            streams = [each for each in container.streams if each not in covers and _is_kept(each, muxer, notices)]
            kept = [source[str(stream.index)] for stream in streams]
            place = sum(stream.type == "subtitle" for stream in streams)
            attachments = _attach_covers(container, covers, track.parent)
        options = {"c": "copy", f"c:s:{place}": codec} | _labels(transcript.language, muxer, place)
        if muxer in ("mp4", "mov"):
            options |= {"movflags": "+faststart", "strict": "unofficial"}  # the latter keeps Dolby Vision
        job = ffmpeg.output(*kept, ffmpeg.input(track.name)["0"], system_ffmpeg.url(draft), f=muxer, **options)
        *arguments, destination = job.get_args()
        failure = f"{output}: the captions can't be embedded"
        system_ffmpeg.run(
            program,
            [*arguments, *attachments, *_title(document, muxer, place), destination],
            track.parent,
            failure,
            leftovers=(track.parent, draft),
        )
    return tuple(notices)


def _is_cover(stream: Stream) -> bool:
    return bool(stream.disposition & Disposition.attached_pic)


def _attach_covers(container: InputContainer, covers: Sequence[Stream], folder: Path) -> list[str]:
    """Matroska's cover art is an attachment. Copied as ffmpeg reads it, it would become a second video track."""
    arguments = []
    pictures = container.demux(tuple(covers))
    for place, packet in enumerate(islice(pictures, len(covers)), len(container.streams.attachments)):
        kind = "png" if bytes(packet).startswith(b"\x89PNG") else "jpeg"
        tags = {"filename": "cover.png" if kind == "png" else "cover.jpg", "mimetype": f"image/{kind}"}
        (folder / f"cover{place}").write_bytes(bytes(packet))
        arguments += ["-attach", f"cover{place}"]
        for key, default in tags.items():
            arguments += [
                f"-metadata:s:t:{place}",
                f"{key}={container.streams[packet.stream_index].metadata.get(key, default)}",
            ]
    return arguments


def _is_kept(stream: Stream, muxer: str, notices: list[str]) -> bool:
    if stream.type in ("video", "audio") or (stream.type == "attachment" and muxer == "matroska"):
        return True
    # Teletext, which only broadcast containers hold, is the subtitle that PyAV has no decoder for.
    if stream.type == "subtitle" and (stream.codec_context or stream.container.format.name != "mpegts"):
        return True
    handler = stream.metadata.get("handler_name", "").strip()
    if handler.startswith("GoPro MET") and muxer in ("mp4", "mov"):
        return True
    # The muxer writes timecode and chapter tracks anew, from the metadata.
    if "timecode" not in stream.metadata and handler != "SubtitleHandler":
        notices.append(f"Stream {stream.index} ({stream.type}) can't be copied, so the new file lacks it.")
    return False


def _labels(language: str | None, muxer: str, place: int) -> dict[str, str]:
    code = three_letter(base_language(language), bibliographic=muxer != "mp4")
    if muxer == "mov":
        code = QUICKTIME_LANGUAGES.get(base_language(language), code)
    labels = {f"metadata:s:s:{place}": f"language={code}"}
    if place == 0:
        labels["disposition:s:0"] = "default"
    return labels


def _title(document: Document, muxer: str, place: int) -> list[str]:
    """Says so where no person wrote or corrected the words."""
    if document.saves_track or all(word.supplied for word in document.transcript.words):
        return []
    title = f"{language_name(base_language(document.transcript.language))} (generated)".strip()
    keys = ("title", "handler_name") if muxer in ("mp4", "mov") else ("title",)
    return [part for key in keys for part in (f"-metadata:s:s:{place}", f"{key}={title}")]
