"""Less work for the encoder: one of its rows may stand for several frames that are much alike.

Such a row counts for all its frames in attention, as their log is added to its score (proportional attention, from
Bolya et al. 2023, "Token Merging"). Most of a short clip's padding is merged from the start. In a large encoder,
neighbouring frames of speech are merged too, once the lower layers have told them apart.
"""

from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from wordcue.backends.whisper.config import FRAME_MS, WINDOW_MS
from wordcue.inference.audio import Floats

if TYPE_CHECKING:
    from wordcue.inference.graph import Graph

WINDOW_FRAMES = WINDOW_MS // FRAME_MS
FLOAT, INT64 = 1, 7  # ONNX's numbers for them
WHOLE_PADDING_FRAMES = 25  # after the audio, so that the decoder hears it end
PADDING_ROWS = 250  # for all the rest. The encoder keeps its notes there, and loses words with much fewer.


def row_edges(frames: int) -> NDArray[np.int64]:
    """The frame where each row begins, and the end of the last, when `frames` of the window hold audio."""
    whole, last = min(frames + WHOLE_PADDING_FRAMES, WINDOW_FRAMES - 1), WINDOW_FRAMES - 1  # which is like no other
    far = np.linspace(whole, last, min(PADDING_ROWS, last - whole), endpoint=False)
    return np.concatenate([np.arange(whole), far, [last, WINDOW_FRAMES]]).astype(np.int64)


def encoder_inputs(mel: Floats, edges: NDArray[np.int64], *, may_merge: bool = False) -> dict[str, NDArray[Any]]:
    """The rows past the audio need no mel frames of their own, as all padding looks the same."""
    sizes = np.diff(edges)
    return {
        "mel": mel[None, : 2 * len(sizes)],
        "positions": edges[:-1] + sizes // 2,
        "sizes": sizes.astype(np.float32)[None, :, None],
        "first_owners": np.repeat(np.arange(len(sizes)), sizes),
        "may_merge": np.array(may_merge, np.float32),
    }


class Rows(NamedTuple):
    """Values in a graph."""

    states: str  # (1, rows, width)
    sizes: str  # (1, rows, 1): how many frames each stands for
    owners: str  # (frames): the row of each


def merge_neighbours(graph: "Graph", rows: Rows, keys: str, allowed: str) -> Rows:
    """Joins each two rows whose keys are more alike than the pairs before and after. That leaves about two thirds."""
    op, end = graph.op, [WINDOW_FRAMES]

    def shifted(x: str, by: int, fill: float, axis: int = 0) -> str:
        """Each row gets the value of the one `by` later."""
        return op(
            "Pad",
            op("Slice", x, [max(by, 0)], end if by > 0 else [by], [axis]),
            [max(-by, 0), max(by, 0)],
            fill,
            [axis],
        )

    unit = op("LpNormalization", op("Sub", keys, op("ReduceMean", keys, [1])), axis=-1)
    likeness = op("ReduceSum", op("Mul", unit, shifted(unit, 1, 0.0, axis=1)), [0, 2], keepdims=0)
    is_peak = op(
        "And",
        op("Greater", likeness, shifted(likeness, -1, -1.0)),
        op("GreaterOrEqual", likeness, shifted(likeness, 1, 1.0)),
    )
    takes_next = op("Mul", op("Cast", is_peak, to=FLOAT), allowed)
    stays = op("Sub", 1.0, shifted(takes_next, -1, 0.0))

    def summed(x: str) -> str:
        both = op("Add", x, op("Mul", shifted(x, 1, 0.0, axis=1), op("Reshape", takes_next, [1, -1, 1])))
        return op("Compress", both, op("Greater", stays, 0.0), axis=1)

    sizes = summed(rows.sizes)
    new_rows = op("Cast", op("Sub", op("CumSum", stays, 0), 1.0), to=INT64)
    states = op("Div", summed(op("Mul", rows.states, rows.sizes)), sizes)
    return Rows(states, sizes, op("Gather", new_rows, rows.owners))
