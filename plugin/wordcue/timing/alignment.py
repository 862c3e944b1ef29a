"""Which units of two texts correspond.

Between anchors, a small dynamic program weighs pairing units that look alike against leaving out a passage, which is
cheapest between sentences.
"""

from collections.abc import Iterator, Sequence
from itertools import pairwise

from rapidfuzz.distance.Indel import normalized_similarity

from wordcue.timing.anchors import Near, Run, follow_links
from wordcue.timing.units import SENTENCE_END, Unit

UNLIKE_SCORE = -0.4  # for pairing two units; equal ones score up to 1
NEAR_BONUS = 0.3
SAME_AND_NEAR_BONUS = 1.5  # more than it costs to split a skipped passage, or its twin outside the cue would win
LONE_COST = 0.55  # of one unit that the other side lacks
EDGE_COST = 0.6  # of each end of a longer passage, less SEAM_DISCOUNT for a sentence end on each side
SEAM_DISCOUNT = 0.2
REACH = 70  # units from an anchor; where none is this near, the texts have nothing in common

Link = tuple[int, int]  # a written unit and a heard one


def link_units(
    written: Sequence[Unit], heard: Sequence[Unit], runs: Sequence[Run], near: Near | None
) -> Iterator[Link]:
    """Indexes of units that correspond, in order."""
    for before, after in pairwise([Run(0, 0, 0), *runs, Run(len(written), len(heard), 0)]):
        rows = _within_reach(before.written + before.length, after.written)
        columns = _within_reach(before.heard + before.length, after.heard)
        yield from _align(written, heard, rows, columns, near)
        yield from ((after.written + step, after.heard + step) for step in range(after.length))


def _within_reach(start: int, stop: int) -> list[int]:
    """The places before, between and after the units of a gap, without the middle of a long one."""
    if stop - start <= 2 * REACH:
        return list(range(start, stop + 1))
    return [*range(start, start + REACH), *range(stop - REACH, stop + 1)]


def _align(
    written: Sequence[Unit], heard: Sequence[Unit], rows: list[int], columns: list[int], near: Near | None
) -> list[Link]:
    """Gotoh's alignment. A cell is a score and the last link on the way to it; a link names the one before."""
    links: list[tuple[int, int, int]] = []
    nowhere = (float("-inf"), -1)
    column_edges = [EDGE_COST - SEAM_DISCOUNT * seam_at(heard, index) for index in columns]
    above: list[tuple[float, int]] = []
    skipping_written = [nowhere] * len(columns)
    for r, place in enumerate(rows):
        discount = SEAM_DISCOUNT * seam_at(written, place)
        row: list[tuple[float, int]] = []
        skipping_heard = nowhere
        for c, column_edge in enumerate(column_edges):
            edge = column_edge - discount
            score, link = max(skipping_written[c], skipping_heard) if r or c else (edge, -1)
            score -= edge
            lone_score, lone_link = max(above[c] if r else nowhere, row[-1] if c else nowhere)
            if lone_score - LONE_COST > score:
                score, link = lone_score - LONE_COST, lone_link
            if r and c:
                i, j = rows[r - 1], columns[c - 1]
                paired = above[c - 1][0] + pair_score(written[i], heard[j])
                if near and near(i, j):
                    paired += SAME_AND_NEAR_BONUS if written[i].key == heard[j].key else NEAR_BONUS
                if paired > score:
                    links.append((i, j, above[c - 1][1]))
                    score, link = paired, len(links) - 1
            row.append((score, link))
            opened = (score - edge, link)
            skipping_written[c], skipping_heard = max(skipping_written[c], opened), max(skipping_heard, opened)
        above = row
    return follow_links(links, above[-1][1])


def seam_at(units: Sequence[Unit], index: int) -> float:
    return units[index].seam if index < len(units) else SENTENCE_END


def pair_score(written: Unit, heard: Unit) -> float:
    if written.key == heard.key:
        return 0.7 if len(written.key) <= 3 and written.key.isascii() else 1.0  # short words agree by chance
    floor = 0.0 if written.loose or heard.loose else UNLIKE_SCORE
    return max(1.6 * normalized_similarity(written.key, heard.key) - 0.8, floor)
