"""Finding a video's cuts."""

from collections.abc import Iterator
from contextlib import contextmanager
from itertools import groupby

import av
import numpy as np
from av.video.reformatter import VideoReformatter

from wordcue.core.errors import MediaError
from wordcue.core.progress import OnProgress, Progress, ignore_progress
from wordcue.media.cuts import HEIGHT_PX, WIDTH_PX, Thumbnail, cuts_in, unlikeness
from wordcue.media.probe import picture_stream
from wordcue.media.shot_plan import Packets, Plan, plan
from wordcue.media.source import Source, open_media, origin_s

STAGE = "Finding shots"
PROGRESS_PACKETS = 200
PACKETS_TO_JUDGE = 60
MOST_KEYFRAMES = 0.3  # of the packets; with more, there is nothing to save by planning


def find_shots(source: Source, on_progress: OnProgress = ignore_progress) -> tuple[int, ...]:
    """The time of the first frame of each shot but the first, on the player's clock. Dissolves are not found."""
    with _open_video(source) as video:
        packets = _survey(video, on_progress)
    chosen = plan(packets) if packets else None
    cuts_ms = set(chosen.cuts_ms if chosen else ())
    if chosen is None or chosen.needed.any():
        with _open_video(source) as video:
            for _, run in groupby(_look(video, packets, chosen, on_progress), key=lambda numbered: numbered[0]):
                cuts_ms.update(cuts_in(thumbnail for _, thumbnail in run))
    on_progress(Progress(STAGE, 1, 1))
    return tuple(sorted(cut_ms for cut_ms in cuts_ms if cut_ms > 0))


class _Video:
    def __init__(self, container: av.container.InputContainer, stream: av.VideoStream) -> None:
        self._container, self._stream = container, stream
        self.decoder = stream.codec_context
        self.decoder.options = {"skip_loop_filter": "all"}  # its errors don't show in a thumbnail
        self._origin_ms = float(origin_s(container)) * 1000
        self._tick_ms = float(stream.time_base or 0) * 1000
        self.frame_ms = 1000 / float(stream.guessed_rate or 25)
        self.duration_ms = container.duration // 1000 if container.duration else None
        self._scaler = VideoReformatter()

    def packets(self) -> Iterator["av.Packet[av.VideoStream]"]:
        return (packet for packet in self._container.demux(self._stream) if packet.size)

    def time_ms(self, pts: int) -> int:
        return round(pts * self._tick_ms - self._origin_ms)

    def decode(self, packet: "av.Packet[av.VideoStream] | None") -> list[av.VideoFrame]:
        """With None, the frames still held back; the next packet must then be a keyframe."""
        try:
            frames = self.decoder.decode(packet)
        except av.FFmpegError:  # players pass over a damaged packet too
            frames = []
        if packet is None:
            self.decoder.flush_buffers()
        return frames

    def thumbnail(self, frame: av.VideoFrame, time_ms: int) -> Thumbnail:
        # Four samples a pixel are enough, and far quicker than averaging the whole frame.
        small = self._scaler.reformat(frame, 2 * WIDTH_PX, 2 * HEIGHT_PX, "yuv444p", interpolation="POINT", threads=1)
        samples = small.to_ndarray().astype(np.float32)
        rows = samples[:, ::2] + samples[:, 1::2]
        return Thumbnail(time_ms, np.divide(rows[:, :, ::2] + rows[:, :, 1::2], 4, dtype=np.float32))


@contextmanager
def _open_video(source: Source) -> Iterator[_Video]:
    with open_media(source) as container:
        if (stream := picture_stream(container)) is None:
            raise MediaError(source.path, "has no picture to find shots in. Use --no-shot-changes.")
        try:
            yield _Video(container, stream)
        except av.FFmpegError as error:
            cause = f"its picture can't be read ({error.strerror})"
            raise MediaError(source.path, f"{cause}. Export it again, or use --no-shot-changes.") from error


def _survey(video: _Video, on_progress: OnProgress) -> Packets | None:
    """The packets, with only the keyframes decoded. None where every frame must be decoded anyway."""
    video.decoder.thread_type = "SLICE"
    keys: list[int] = []
    times_ms, sizes, changes = [], [], []
    last = None
    for index, packet in enumerate(video.packets()):
        if packet.pts is None or (index == PACKETS_TO_JUDGE and len(keys) > MOST_KEYFRAMES * index):
            return None
        times_ms.append(video.time_ms(packet.pts))
        sizes.append(packet.size)
        if packet.is_keyframe:
            frames = video.decode(packet) + video.decode(None)
            key = video.thumbnail(frames[0], times_ms[-1]) if frames else None
            keys.append(index)
            changes.append(unlikeness(last.pixels, key.pixels) if last and key else np.nan)
            last = key
        if index % PROGRESS_PACKETS == 0:
            on_progress(Progress(STAGE, 0, video.duration_ms))
    return Packets(np.array(times_ms), np.array(sizes), np.array(keys), np.array(changes)) if keys else None


def _look(
    video: _Video, packets: Packets | None, chosen: Plan | None, on_progress: OnProgress
) -> Iterator[tuple[int, Thumbnail]]:
    """The wanted frames, each with the number of its run of neighbours."""
    place_of = None
    if packets and chosen:
        in_order = np.sort(packets.times_ms)
        wanted_ms = packets.times_ms[chosen.wanted]
        place_of = dict(zip(wanted_ms.tolist(), np.searchsorted(in_order, wanted_ms).tolist(), strict=True))
    run, last_place, time_ms = 0, -1, 0
    for count, frame in enumerate(_frames(video, chosen)):
        time_ms = round(time_ms + video.frame_ms * bool(count)) if frame.pts is None else video.time_ms(frame.pts)
        if count % PROGRESS_PACKETS == 0:
            on_progress(Progress(STAGE, time_ms, video.duration_ms))
        if (place := count if place_of is None else place_of.get(time_ms)) is not None:
            run += place != last_place + 1
            last_place = place
            yield run, video.thumbnail(frame, time_ms)


def _frames(video: _Video, chosen: Plan | None) -> Iterator[av.VideoFrame]:
    video.decoder.thread_type = "AUTO"
    if chosen is None:
        for packet in video.packets():
            yield from video.decode(packet)
    else:
        was_needed = False
        for packet, needed, wanted in zip(video.packets(), chosen.needed, chosen.wanted, strict=False):
            if needed:
                video.decoder.skip_frame = "DEFAULT" if wanted else "NONREF"
                yield from video.decode(packet)
            elif was_needed:
                yield from video.decode(None)
            was_needed = needed
    yield from video.decode(None)
