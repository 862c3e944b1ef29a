"""One audio track as a stream of 16 kHz blocks on the player's clock."""

from collections.abc import Callable, Iterator, Sequence
from itertools import groupby, zip_longest

import av
import numpy as np
from av.audio.frame import AudioFrame
from av.audio.stream import AudioStream
from av.container import InputContainer
from av.format import Flags

from wordcue.core.errors import MediaError
from wordcue.core.notices import Notice
from wordcue.inference.audio import SAMPLE_RATE_HZ, Floats
from wordcue.media.clock import Pacer, PlayerClock
from wordcue.media.damage import Damage
from wordcue.media.mixdown import Mixer
from wordcue.media.probe import picture_stream
from wordcue.media.source import Source, open_media, origin_s

BLOCK_S = 4
BLOCK_SAMPLES = BLOCK_S * SAMPLE_RATE_HZ
# These carry no timestamps, and FFmpeg's guesses go wrong when the sample rate changes.
BARE_STREAM_FORMATS = ("aac", "loas", "mp3")
MAX_READ_ERRORS = 100


def decode_track(
    source: Source, number: int, on_notice: Callable[[Notice], None], channels: int = 0
) -> Iterator[Floats]:
    """Blocks whose first row is the mono mix. The `channels` rows after it are the track's own channels."""
    with open_media(source) as container:
        stream = container.streams.audio[number - 1]
        if stream.codec_context is None:
            raise MediaError(source.path, "FFmpeg can't decode its audio codec. Export it again with AAC or PCM.")
        damage, pacer = Damage(source, container, stream), Pacer()
        yield from paced_blocks(_decode(container, stream, damage), pacer, channels)
        for notice in damage.report(pacer.heard_s):
            on_notice(notice)


def paced_blocks(
    timed: Iterator[tuple[float | None, AudioFrame]], pacer: Pacer, channels: int = 0, block_s: float = BLOCK_S
) -> Iterator[Floats]:
    """Frames that each say when they are due, with gaps filled by silence and overlaps dropped."""
    mixer, overlap = Mixer(), 0
    for gap_s, frames in _unbroken_runs(timed, pacer):
        gap = round(gap_s * SAMPLE_RATE_HZ) - overlap
        overlap = max(-gap, 0)
        for start in range(0, gap, BLOCK_SAMPLES):
            yield np.zeros((1 + channels, min(gap - start, BLOCK_SAMPLES)), np.float32)
        for block in _resample(frames, mixer, channels, block_s):
            yield block[:, overlap:]
            overlap = max(overlap - block.shape[1], 0)


def in_step(streams: Sequence[Iterator[Floats]], rows: Sequence[int]) -> Iterator[list[Floats]]:
    """A block of each stream, all for the same stretch of time. One that ends early goes on as silence."""
    for blocks in zip_longest(*map(_whole_blocks, streams)):
        length = max(block.shape[1] for block in blocks if block is not None)
        yield [
            np.zeros((count, length), np.float32)
            if block is None
            else np.pad(block, ((0, 0), (0, length - block.shape[1])))
            for block, count in zip(blocks, rows, strict=True)
        ]


def _whole_blocks(blocks: Iterator[Floats]) -> Iterator[Floats]:
    held: Floats | None = None
    for block in blocks:
        held = block if held is None else np.concatenate([held, block], axis=1)
        while held.shape[1] >= BLOCK_SAMPLES:
            yield held[:, :BLOCK_SAMPLES]
            held = held[:, BLOCK_SAMPLES:]
    if held is not None and held.size:
        yield held


def _decode(
    container: InputContainer, stream: AudioStream, damage: Damage
) -> Iterator[tuple[float | None, AudioFrame]]:
    """Each frame and when it is due. No picture is decoded."""
    may_jump = bool(container.format.flags & Flags.ts_discont.value)
    has_stamps = container.format.name not in BARE_STREAM_FORMATS
    clock = PlayerClock(float(origin_s(container)), may_jump=may_jump)
    picture = picture_stream(container) if may_jump else None
    followed = [stream, picture] if picture else [stream]
    for other in container.streams:
        if other not in followed:
            other.discard = av.stream.Discard.all
    tick_s = {each.index: float(each.time_base or 0) for each in followed}
    for _ in range(MAX_READ_ERRORS):
        try:
            for packet in container.demux(tuple(tick_s)):
                index = packet.stream_index
                if packet.dts is not None and has_stamps:
                    clock.follow(index, packet.dts * tick_s[index], (packet.duration or 0) * tick_s[index])
                if index == stream.index:
                    for frame in damage.decode(packet):
                        stamp = frame.pts if has_stamps else None
                        due_s = None if stamp is None else stamp * tick_s[index] + clock.offset_s
                        damage.played(due_s, frame.samples / frame.sample_rate)
                        yield due_s, frame
            return
        except (av.FFmpegError, IndexError):  # PyAV raises IndexError when damage looks like a new stream
            damage.mark()


def _unbroken_runs(
    frames: Iterator[tuple[float | None, AudioFrame]], pacer: Pacer
) -> Iterator[tuple[float, Iterator[AudioFrame]]]:
    """Frames of one format that follow on from each other, and the gap before them."""
    run: tuple[int, float, object] = (0, 0.0, None)

    def run_of(timed: tuple[float | None, AudioFrame]) -> tuple[int, float, object]:
        nonlocal run
        due_s, frame = timed
        gap_s = pacer.gap_before(due_s, frame.samples / frame.sample_rate)
        kind = (frame.sample_rate, frame.layout.name, frame.format.name)
        if gap_s or kind != run[2]:
            run = (run[0] + 1, gap_s, kind)
        return run

    for (_, gap_s, _), timed in groupby(frames, run_of):
        yield gap_s, (frame for _, frame in timed)


def _resample(frames: Iterator[AudioFrame], mixer: Mixer, channels: int, block_s: float) -> Iterator[Floats]:
    queue, resampler = av.AudioFifo(), av.AudioResampler(format="flt", rate=SAMPLE_RATE_HZ)

    def mixed(resampled: list[AudioFrame]) -> Iterator[Floats]:
        if resampled:
            names = [channel.name for channel in resampled[0].layout.channels]
            samples = np.concatenate([np.asarray(part.to_ndarray()[0], np.float32) for part in resampled])
            apart = np.nan_to_num(samples, posinf=0, neginf=0).reshape(-1, len(names)).T
            mono = mixer.mix(apart, names)
            # Where the layout changes midway, the channels are no longer the ones that were asked for.
            yield np.vstack([mono, *(apart if len(apart) == channels else [mono] * channels)])

    for frame in frames:
        frame.pts = None  # the queue would insist on perfect ones
        queue.write(frame)
        if queue.samples >= block_s * frame.sample_rate:
            yield from mixed(resampler.resample(queue.read()))
    yield from mixed((resampler.resample(queue.read()) if queue.samples else []) + resampler.resample(None))
