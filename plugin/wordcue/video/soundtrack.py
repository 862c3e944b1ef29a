"""The audio of a burned video. What was captioned comes first: players, sites and editors often take only that."""

import re
from pathlib import Path

import ffmpeg

from wordcue.media.probe import MediaInfo
from wordcue.media.source import Source
from wordcue.media.tracks import Wanted, choose_tracks
from wordcue.video.system_ffmpeg import Node

# The audio that each container holds and players play from it.
COPIED_AUDIO = {
    "mp4": "aac|mp3|mp2|e?ac3|alac|opus",
    "mov": "aac|mp3|e?ac3|alac|pcm_[sf](16|24|32)[lb]e",
    "matroska": "(?!pcm_(bluray|dvd)|adpcm).*",
    "webm": "opus|vorbis",
}
KBITS_PER_CHANNEL = 96


def soundtrack(
    media: Path, source: Node, info: MediaInfo, wanted: Wanted, muxer: str, notices: list[str]
) -> tuple[list[Node], dict[str, object]]:
    """Every track, after a mix of those that were heard together, and ffmpeg's options for them."""
    heard = choose_tracks(Source(media), info.tracks, wanted) if info.tracks or not info.picture else ()
    encoder = "libopus" if muxer == "webm" else "aac"
    streams: list[Node] = []
    options: dict[str, object] = {}
    if len(heard) > 1:
        streams.append(_mix([source[f"a:{track.number - 1}"] for track in heard]))
        options |= {"c:a:0": encoder, "b:a:0": f"{2 * KBITS_PER_CHANNEL}k"}
    for track in sorted(info.tracks, key=lambda track: track not in heard):
        place, codec = len(streams), track.codec or "unknown"
        streams.append(source[f"a:{track.number - 1}"])
        options[f"c:a:{place}"] = "copy"
        if not re.fullmatch(COPIED_AUDIO[muxer], codec):
            options |= {f"c:a:{place}": encoder, f"b:a:{place}": f"{KBITS_PER_CHANNEL * (track.channel_count or 2)}k"}
            notices.append(
                f"Audio track {track.number} is {codec}, which this container can't play; it was encoded anew."
            )
    options |= {f"disposition:a:{place}": "-default" if place else "+default" for place in range(len(streams))}
    return streams, options


def _mix(tracks: list[Node]) -> Node:
    """Each at its own level and time: amix would divide them by their number, and start them all together."""
    placed = [track.filter("aresample", 48_000, first_pts=0, **{"async": 1}) for track in tracks]
    return ffmpeg.filter(placed, "amix", inputs=len(tracks), normalize=0)
