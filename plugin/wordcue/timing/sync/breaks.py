"""Between which two lines each break lies, and which lines belong to a scene that the media lacks."""

from collections.abc import Mapping
from dataclasses import replace

import numpy as np

from wordcue.inference.audio import Floats
from wordcue.timing.sync.scoring import STEP_MS, Scorer
from wordcue.timing.sync.search import BREAK_COST, Path, Piece, offsets_to_try

REACH_LINES = 400  # on each side of a break
SLACK_MS = 1000  # by which the last line before a break may overlap the first after it
ECHO_SHARE = 0.7  # of a piece's speech, that a better piece has taken
CUT_LINE_COST = 0.3
ANY_CUT_COST = 2.0  # adverts and added scenes are commoner than scenes taken out


def settle_breaks(scorer: Scorer, path: Path) -> Path:
    """The search lets pieces overlap. Here they come to follow each other, and lines with no room are left out."""
    found = _without_detours(scorer, path) if len(path.pieces) > 1 else list(path.pieces)
    pieces = found[:1]
    for piece in found[1:]:
        pieces[-1:] = _settle(scorer, path.rate, pieces[-1], piece)
    return replace(path, pieces=tuple(pieces))


def scores_at(scorer: Scorer, rate: float, indexes: range, *offsets_ms: float) -> Floats:
    """A row for each offset, and a column for each line."""
    offsets = offsets_to_try(scorer, rate)
    states = np.clip([round(each_ms / STEP_MS) - offsets.start for each_ms in offsets_ms], 0, len(offsets) - 1)
    return np.array([scorer.row(index, rate, offsets)[states] for index in indexes]).T


def _without_detours(scorer: Scorer, path: Path) -> list[Piece]:
    """The search sends lines that fit nowhere to wherever they cost least. They rejoin their neighbours."""
    scores = {piece: scores_at(scorer, path.rate, piece.lines, piece.offset_ms)[0] for piece in path.pieces}
    pieces = _without_echoes(scorer, path.rate, scores)
    kept: list[Piece] = []
    for number, piece in enumerate(pieces):
        around_ms = [each.offset_ms for each in (*kept[-1:], *pieces[number + 1 : number + 2])]
        # The breaks that would go with it: none at either end, and two if the offset comes back.
        breaks = 0 if len(around_ms) < 2 else 1 if min(around_ms) <= piece.offset_ms <= max(around_ms) else 2
        if not around_ms or scores[piece].sum() > breaks * BREAK_COST:
            kept.append(replace(piece, lines=range(kept[-1].lines.stop if kept else 0, piece.lines.stop)))
    return [*kept[:-1], replace(kept[-1], lines=range(kept[-1].lines.start, len(scorer.lines)))]


def _without_echoes(scorer: Scorer, rate: float, scores: Mapping[Piece, Floats]) -> list[Piece]:
    """A chorus or a flashback may fit its first telling better than its own. Speech goes to the best piece alone."""
    is_taken, kept = np.zeros(scorer.steps, bool), set()
    for piece in sorted(scores, key=lambda piece: -scores[piece].sum()):
        lines = (scorer.lines[index] for index, score in zip(piece.lines, scores[piece], strict=True) if score > 0)
        spans_ms = [np.array([0, line.length_ms]) + line.start_ms * rate + piece.offset_ms for line in lines]
        spans = [slice(*np.maximum(span_ms // STEP_MS, 0).astype(int)) for span_ms in spans_ms]
        if sum(is_taken[span].sum() for span in spans) <= ECHO_SHARE * sum(len(is_taken[span]) for span in spans):
            kept.add(piece)
            for span in spans:
                is_taken[span] = True
    return [piece for piece in scores if piece in kept]


def _settle(scorer: Scorer, rate: float, first: Piece, second: Piece) -> list[Piece]:
    at = second.lines.start
    near = range(max(first.lines.start, at - REACH_LINES), min(second.lines.stop, at + REACH_LINES))
    early, late = scores_at(scorer, rate, near, first.offset_ms, second.offset_ms)
    starts_ms = np.array([scorer.lines[index].start_ms * rate for index in near])
    ends_ms = starts_ms + [scorer.lines[index].length_ms * rate for index in near]
    # A row for each last line of the first piece, and a column for each first line of the second.
    cut_counts = np.arange(len(near)) - np.arange(len(near))[:, None] - 1
    fits = np.cumsum(early)[:, None] + np.cumsum(late[::-1])[::-1]
    lost_ms = max(first.offset_ms - second.offset_ms, 0)
    overlap_ms = ends_ms[:, None] + lost_ms - starts_ms
    cut_ms = np.where(cut_counts > 0, np.roll(ends_ms, 1) - np.roll(starts_ms, -1)[:, None], 0)
    # Any moment of a pause is as likely as another to hold the break, so a long pause is likelier than a short one.
    pauses = np.log1p(np.maximum(starts_ms - np.roll(ends_ms, 1), 0) / 1000)
    totals = fits + (pauses + np.roll(pauses, -1)[:, None]) / 2 - CUT_LINE_COST * cut_counts
    totals -= ANY_CUT_COST * (cut_counts > 0)
    totals[(cut_counts < 0) | (overlap_ms > SLACK_MS) | (cut_ms > lost_ms + 3 * SLACK_MS)] = -np.inf
    last, following = np.unravel_index(totals.argmax(), totals.shape)
    as_found = fits[at - near.start - 1, at - near.start]
    if totals[last, following] < as_found - max(BREAK_COST, as_found / 4):  # the scenes are in another order
        return [first, second]
    return [
        replace(first, lines=range(first.lines.start, near[last] + 1)),
        replace(second, lines=range(near[following], second.lines.stop)),
    ]
