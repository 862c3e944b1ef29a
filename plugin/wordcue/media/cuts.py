"""Telling a cut from a flash or fast motion, in thumbnails of neighbouring frames."""

from collections.abc import Iterable, Iterator
from typing import NamedTuple

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view
from numpy.typing import NDArray

WIDTH_PX, HEIGHT_PX = 64, 36
BLOCK_PX = (18, 16)  # rows, columns
SEARCH_PX = (4, 6)
NOISE = 3.0  # in grey levels; less contrast than this is a flat area
REPEAT = 1.0  # a mean change under this is the same picture again, as in animation or a raised frame rate
CHANGE = 6.0  # a mean change under this is no cut
PEAK = 1.08  # nor is one under this many times the changes either side
FLAT_CHANGE = 20.0
LEAST_AREA = 0.25  # of the picture; a smaller change is a title or an inset
CUT = 0.25  # how much more unlike two frames are than the pairs either side of them
FLASH_MS = 400
HELD_MS = 130  # the longest that a picture in motion is repeated

Pixels = NDArray[np.float32]  # Y, U and V planes


class Thumbnail(NamedTuple):
    time_ms: int
    pixels: Pixels


def unlikeness(before: Pixels, after: Pixels) -> float:
    """From 0 to about 1: how little of `before` can be found in `after`, allowing for motion and for lighting."""
    change = np.abs(after - before).max(axis=0)
    if change.mean() < CHANGE:
        return 0.0
    # Black bars and other frames that stay put would make any two pictures alike.
    rows, columns = (np.flatnonzero(change.max(axis=axis) > 2 * NOISE) for axis in (1, 0))
    if len(rows) * len(columns) < LEAST_AREA * change.size:
        return 0.0
    rows, columns = (
        kept[np.arange(size) * len(kept) // size] for kept, size in ((rows, HEIGHT_PX), (columns, WIDTH_PX))
    )
    before, after, change = (plane[rows][:, columns] for plane in (before[0], after[0], change))

    size = BLOCK_PX[0] * BLOCK_PX[1]
    blocks = _blocks(before)
    blocks = blocks - blocks.mean(axis=1, keepdims=True)
    areas = sliding_window_view(
        np.pad(after - after.mean(), [(reach, reach) for reach in SEARCH_PX], "edge"),
        [side + 2 * reach for side, reach in zip(BLOCK_PX, SEARCH_PX, strict=True)],
    )[:: BLOCK_PX[0], :: BLOCK_PX[1]]
    shifted = sliding_window_view(areas, BLOCK_PX, axis=(2, 3)).reshape(len(blocks), -1, size)
    floor = NOISE**2 * size
    spread_before = (blocks**2).sum(axis=1)
    spread_after = np.maximum(np.einsum("bsp,bsp->bs", shifted, shifted) - shifted.sum(axis=2) ** 2 / size, 0)
    shared = (shifted @ blocks[:, :, None])[..., 0]
    likeness = ((shared + floor) / np.sqrt((spread_after + floor) * (spread_before + floor)[:, None])).max(axis=1)
    flat = (spread_before < floor) & (spread_after.min(axis=1) < floor)
    likeness[flat & (_blocks(change).mean(axis=1) > FLAT_CHANGE)] = 0
    return float(1 - likeness.mean())


def _blocks(plane: Pixels) -> Pixels:
    rows, columns = BLOCK_PX
    return plane.reshape(HEIGHT_PX // rows, rows, -1, columns).swapaxes(1, 2).reshape(-1, rows * columns)


def cuts_in(thumbnails: Iterable[Thumbnail]) -> Iterator[int]:
    """The time of each frame that starts a new shot, in a run of neighbouring frames."""
    recent: list[Thumbnail] = []  # from a flash's length before the frame being judged to as long after it
    changes: list[float] = []  # each frame's mean difference from the one before
    judged = 1
    for thumbnail in thumbnails:
        change = float(np.abs(thumbnail.pixels - recent[-1].pixels).max(axis=0).mean()) if recent else 0.0
        if recent and change < REPEAT and 0 <= thumbnail.time_ms - recent[-1].time_ms < HELD_MS:
            continue
        changes.append(change)
        recent.append(thumbnail)
        while judged < len(recent) and recent[judged].time_ms + FLASH_MS < thumbnail.time_ms:
            if _is_cut(recent, changes, judged):
                yield recent[judged].time_ms
            judged += 1
        while judged > 2 and recent[0].time_ms + FLASH_MS < recent[judged - 1].time_ms:
            del recent[0], changes[0]
            judged -= 1
    yield from (recent[index].time_ms for index in range(judged, len(recent)) if _is_cut(recent, changes, index))


def _is_cut(frames: list[Thumbnail], changes: list[float], index: int) -> bool:
    time_ms = frames[index].time_ms
    near = [n for n in (index - 1, index + 1) if 0 < n < len(frames) and abs(frames[n].time_ms - time_ms) < FLASH_MS]
    if changes[index] < max(CHANGE, PEAK * sum(changes[n] for n in near) / 2):
        return False
    change = unlikeness(frames[index - 1].pixels, frames[index].pixels)
    if change < CUT or any(change - unlikeness(frames[n - 1].pixels, frames[n].pixels) < CUT for n in near):
        return False
    # After a flash, or something that passes the lens, the same picture comes back.
    before, after = frames[index - 1], frames[index]
    pairs = [(before, later) for later in frames[index + 1 :] if later.time_ms <= time_ms + FLASH_MS]
    pairs += [(earlier, after) for earlier in frames[: index - 1] if earlier.time_ms >= before.time_ms - FLASH_MS]
    return all(unlikeness(first.pixels, second.pixels) > change / 2 for first, second in pairs)
