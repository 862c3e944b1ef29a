"""The new times of the lines, and what was wrong with the old ones."""

from collections.abc import Sequence
from itertools import groupby, pairwise
from statistics import median
from typing import NamedTuple

from wordcue.core.notices import Notice, Span, list_spans
from wordcue.timing.sync.findings import Break, Findings
from wordcue.timing.sync.fitting import Fit
from wordcue.timing.sync.snapping import loose_lines, stray_lines

# A cue may come up this long before its speech, or after it, and be on time.
MAX_LEAD_IN_MS, MAX_LAG_MS = 350, 100
LONG_LEAD_IN_MS, LEAST_LINGER_MS = 520, 150  # a longer one is taken as meant if the cues also outlast their speech
MAX_FROM_REFERENCE_MS = 40  # a frame
MAX_TRIMMED_MS = 1500  # a longer overlap is meant
SHORTEST_TRIMMED_MS = 300


class Placed(NamedTuple):
    spans_ms: list[Span]  # for each of the fit's lines
    findings: Findings
    notices: tuple[Notice, ...]


def place_lines(fit: Fit) -> Placed:
    # The voice detector alone is too often late to overrule a subtitler.
    anchors = {
        index: each for index, each in fit.anchors.items() if each.by_words or fit.speech.has_word_at(each.start_ms)
    }
    snapped = loose_lines(anchors, fit.due_ms) | stray_lines(anchors, fit.due_ms)
    lead_ms = _lead_in_ms(fit) if 2 * len(snapped) < max(len(anchors), 1) else 0
    rate, pieces = fit.path.rate, fit.path.pieces
    spans = {}
    for piece in pieces:
        offset_ms = piece.offset_ms - lead_ms
        for index in piece.lines:
            line = fit.lines[index]
            start_ms, end_ms = line.start_ms * rate + offset_ms, line.end_ms * rate + offset_ms
            if index in snapped:
                anchor = fit.anchors[index]
                end_ms = max(end_ms + anchor.start_ms - lead_ms - start_ms, anchor.end_ms or 0)
                start_ms = anchor.start_ms - lead_ms
            spans[index] = (round(start_ms), round(end_ms))
    for before, after in pairwise(index for index in spans if fit.lines[index].keys):
        if {before, after} & snapped or fit.lines[before].end_ms <= fit.lines[after].start_ms:
            spans[before] = _trimmed(spans[before], spans[after][0])
    breaks = tuple(
        Break(max(spans[after.lines.start][0], 0), round(after.offset_ms - before.offset_ms))
        for before, after in pairwise(pieces)
    )
    times_ms, notices = _with_placeless(fit, spans)
    late_ms = round((lead_ms - pieces[0].offset_ms) / rate)
    findings = Findings(late_ms, rate, breaks, len(snapped), "words" if fit.by_words else "pattern")
    return Placed(times_ms, findings, notices)


def _lead_in_ms(fit: Fit) -> float:
    """A piece that is on time shows what lead-in the subtitler meant. Without one, it can't be told from an offset."""
    early_ms, late_ms = (MAX_LEAD_IN_MS, MAX_LAG_MS) if fit.speech.is_audio else (MAX_FROM_REFERENCE_MS,) * 2
    lingers_ms = [
        fit.lines[index].end_ms * fit.path.rate - anchor.end_ms
        for index, anchor in fit.anchors.items()
        if anchor.end_ms and index in fit.path.pieces[0].lines
    ]
    if fit.speech.is_audio and lingers_ms and median(lingers_ms) >= LEAST_LINGER_MS:
        early_ms = LONG_LEAD_IN_MS
    on_time = [piece for piece in fit.path.pieces if -late_ms <= piece.offset_ms <= early_ms]
    return max(on_time, key=lambda piece: len(piece.lines)).offset_ms if on_time else 0


def _trimmed(span: Span, next_ms: int) -> Span:
    start_ms, end_ms = span
    may_trim = end_ms - MAX_TRIMMED_MS <= next_ms < end_ms and next_ms - start_ms >= SHORTEST_TRIMMED_MS
    return (start_ms, next_ms) if may_trim else span


def _with_placeless(fit: Fit, spans: dict[int, Span]) -> tuple[list[Span], tuple[Notice, ...]]:
    """The lines of a scene that the media lacks stay in the file, and are shown for no time at all."""
    times_ms: list[Span] = []
    places_ms = []
    for is_placed, run in groupby(range(len(fit.lines)), lambda index: index in spans and spans[index][1] >= 0):
        indexes = list(run)
        if is_placed:
            times_ms += [(max(spans[index][0], 0), spans[index][1]) for index in indexes]
        else:
            at_ms = max(spans.get(indexes[-1] + 1, (0, 0))[0], 0) if indexes[0] else 0
            times_ms += [(at_ms, at_ms)] * len(indexes)
            places_ms += [(at_ms, at_ms)] * len(indexes)
    beyond_ms = [span for span in times_ms if span[0] >= fit.speech.duration_ms] if fit.speech.is_audio else []
    notices = []
    if places_ms:
        places = list(dict.fromkeys(places_ms))
        message = f"{_cues(places_ms)} for a part that the media lacks, and given no duration, at {list_spans(places)}."
        notices.append(Notice(message, "cut", places))
    if beyond_ms:
        notices.append(Notice(f"{_cues(beyond_ms)} after the end of the media.", "cut", beyond_ms[:1]))
    return times_ms, tuple(notices)


def _cues(spans_ms: Sequence[Span]) -> str:
    return "1 cue is" if len(spans_ms) == 1 else f"{len(spans_ms)} cues are"
