"""A file's sound as a stream of mono 16 kHz blocks on the player's clock."""

from collections.abc import Callable, Iterator

import numpy as np

from wordcue.core.notices import Notice
from wordcue.inference.audio import SAMPLES_PER_MS, Audio, Floats
from wordcue.media.decoding import decode_track, in_step
from wordcue.media.mixdown import Mixer
from wordcue.media.probe import audio_tracks
from wordcue.media.source import Source, open_media
from wordcue.media.tracks import Wanted, choose_tracks

LEVEL_FRAME_MS = 20


def read_audio(
    source: Source,
    track: Wanted = None,
    on_notice: Callable[[Notice], None] = lambda _: None,
    on_levels: Callable[[Floats], None] | None = None,
) -> Iterator[Audio]:
    """The tracks that `choose_tracks` takes for `track`, mixed.

    Where they have more than one channel between them, `on_levels` is given each block's loudness before the block is
    yielded: RMS, with a row for each channel and a column for each `LEVEL_FRAME_MS`.
    """
    with open_media(source) as container:
        tracks = audio_tracks(container)
    chosen = choose_tracks(source, tracks, track)
    if sum(each.channel_count for each in chosen) < 2:
        on_levels = None
    channels = [each.channel_count if on_levels else 0 for each in chosen]
    notices: list[Notice] = []
    streams = [
        decode_track(source, each.number, notices.append, count) for each, count in zip(chosen, channels, strict=True)
    ]
    mixer = Mixer()
    for blocks in in_step(streams, [1 + count for count in channels]):
        if on_levels:
            on_levels(_levels(np.concatenate([block[1:] for block in blocks])))
        yield mixer.mix(np.stack([block[0] for block in blocks]), [str(each.number) for each in chosen])
    for notice in dict.fromkeys(notices):  # damage to the file hits every track
        on_notice(notice)


def _levels(channels: Floats) -> Floats:
    size = LEVEL_FRAME_MS * SAMPLES_PER_MS
    frames = np.pad(channels, ((0, 0), (0, -channels.shape[1] % size))).reshape(len(channels), -1, size)
    levels: Floats = frames.std(axis=2)
    return levels
