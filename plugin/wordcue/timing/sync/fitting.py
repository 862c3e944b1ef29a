"""From lines and speech to where each line belongs, and whether the two belong together at all."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass

from wordcue.timing.sync.anchors import Anchor, find_anchors, sighted
from wordcue.timing.sync.breaks import scores_at, settle_breaks
from wordcue.timing.sync.evidence import Line, Speech, overlaps
from wordcue.timing.sync.refining import measured_offsets, measured_rate
from wordcue.timing.sync.scoring import Scorer
from wordcue.timing.sync.search import BREAK_COST, USUAL_RATES, Path, best_path, odd_rate, path_at, rate_cost
from wordcue.timing.sync.sightings import SURE_WEIGHT, Sighting, find_sightings
from wordcue.timing.sync.snapping import loose_lines

LEAST_SCORE = 18.0  # another programme's subtitles reach about 10 at their luckiest offset
LEAST_SCORE_PER_LINE, MOST_PER_LINE = 0.1, 4.0  # so that a few lines with sure words don't vouch for the rest
SHARED_WORDS = 0.25  # of the lines that were listened for: with fewer found, the language isn't the spoken one
MISPLACED_SHARE = 0.5
LOOSE_SLACK = 3.0
MAX_RATE_ROUNDS = 4


@dataclass(frozen=True, slots=True)
class Fit:
    """Lines are known by their index in `lines`. One that is in no piece has no place in the media."""

    lines: Sequence[Line]  # in order of their starts
    speech: Speech
    path: Path
    due_ms: Mapping[int, float]  # where its piece puts the start of each line
    scores: Mapping[int, float]  # of the spoken lines that lie inside the media
    anchors: Mapping[int, Anchor]
    seen: Mapping[int, Sighting]
    misplaced: int  # lines that were surely heard, but only somewhere else
    shares_words: bool  # much of what was heard is in the lines, wherever it may be

    @property
    def by_words(self) -> bool:
        listened = [index for index in self.scores if self.was_heard(index)]
        return bool(listened) and sum(index in self.seen for index in listened) >= SHARED_WORDS * len(listened)

    @property
    def is_sound(self) -> bool:
        """Whether chance can't explain it. A title song that two episodes share isn't enough."""
        spoken = sum(bool(line.keys) for line in self.lines)
        if 2 * len(self.scores) < spoken and not self._covers_the_speech():
            return False
        if self.misplaced > max(len(self.seen) * MISPLACED_SHARE, 2):
            return False
        costs = rate_cost(self.path.rate) + BREAK_COST * (len(self.path.pieces) - 1)
        if self.by_words and self.speech.is_whole and len(self.path.pieces) == 1 and len(self.seen) == spoken:
            return sum(each.weight for each in self.seen.values()) >= SURE_WEIGHT  # a clip of a line or two
        evenly = sum(min(score, MOST_PER_LINE) for score in self.scores.values())
        return sum(self.scores.values()) - costs >= LEAST_SCORE and evenly >= LEAST_SCORE_PER_LINE * len(self.scores)

    def was_heard(self, index: int) -> bool:
        middle_ms = self.due_ms[index] + self.lines[index].length_ms / 2
        return overlaps(self.speech.heard_ms, middle_ms, middle_ms + 1)

    def _covers_the_speech(self) -> bool:
        """As when the media is a clip, or one of a film's two files."""
        shown_ms = sum(self.lines[index].length_ms for index in self.scores)
        return 2 * shown_ms >= sum(end_ms - start_ms for start_ms, end_ms in self.speech.phrases_ms)


def fit_lines(lines: Sequence[Line], speech: Speech, earlier: Fit | None = None) -> Fit:
    """`lines` are in order of their starts. A sound `earlier` fit, to less of the speech, saves seeking the rate."""
    sightings = find_sightings(lines, speech)
    is_known = earlier is not None and earlier.is_sound and len(earlier.path.pieces) == 1
    rates = [earlier.path.rate] if earlier and is_known else USUAL_RATES
    fit = _Fitter(lines, speech, sightings, slack=1).fit(rates)
    if fit.by_words or (fit.is_sound and not loose_lines(fit.anchors, fit.due_ms)):
        return fit
    return max(fit, _Fitter(lines, speech, sightings, LOOSE_SLACK).fit(USUAL_RATES), key=lambda each: each.path.score)


class _Fitter:
    """`slack` multiplies how far a line's start may be from its phrase's."""

    def __init__(
        self, lines: Sequence[Line], speech: Speech, sightings: Sequence[Sequence[Sighting]], slack: float
    ) -> None:
        self._lines, self._speech, self._sightings, self._slack = lines, speech, sightings, slack
        self._scorer = Scorer(lines, speech, sightings, slack)

    def fit(self, rates: Iterable[float]) -> Fit:
        usual = self._without_stairs(best_path(self._scorer, rates))
        fit = self._finished(usual)
        if fit.is_sound and len(fit.path.pieces) == 1:
            return fit
        odd = self._without_stairs(path_at(self._scorer, odd_rate(self._scorer)))
        return self._finished(odd) if odd.score > usual.score else fit

    def _seen(self, path: Path) -> dict[int, Sighting]:
        return sighted(self._lines, self._speech, self._sightings, path)

    def _anchors(self, path: Path) -> dict[int, Anchor]:
        return find_anchors(self._lines, self._speech, self._seen(path), path, self._slack)

    def _without_stairs(self, path: Path) -> Path:
        """A rate that is slightly wrong shows as many small breaks in one direction."""
        for _ in range(MAX_RATE_ROUNDS):
            rate = measured_rate(self._lines, self._anchors(path), path, stairs=True)
            if rate == path.rate or rate <= 0 or (other := path_at(self._scorer, rate)).score <= path.score:
                break
            path = other
        return path

    def _finished(self, path: Path) -> Fit:
        lines, speech = self._lines, self._speech
        path = settle_breaks(self._scorer, path)
        path = measured_offsets(lines, self._anchors(path), path, path.rate)
        anchors = self._anchors(path)
        path = measured_offsets(lines, anchors, path, measured_rate(lines, anchors, path))
        due_ms, scores = {}, {}
        for piece in path.pieces:
            (own_scores,) = scores_at(self._scorer, path.rate, piece.lines, piece.offset_ms)
            for index, score in zip(piece.lines, own_scores.tolist(), strict=True):
                due_ms[index] = lines[index].start_ms * path.rate + piece.offset_ms
                if lines[index].keys and -lines[index].length_ms < due_ms[index] < speech.duration_ms:
                    scores[index] = score
        seen, shares_words = self._seen(path), _shares_words(speech, self._sightings)
        misplaced = sum(
            index not in seen and any(each.weight >= 2 * SURE_WEIGHT and not each.is_contested for each in found)
            for index, found in enumerate(self._sightings)
        )
        return Fit(lines, speech, path, due_ms, scores, self._anchors(path), seen, misplaced, shares_words)


def _shares_words(speech: Speech, sightings: Sequence[Sequence[Sighting]]) -> bool:
    sure = (each for found in sightings for each in found if each.weight >= SURE_WEIGHT)
    claimed = {index for each in sure for index in range(each.first, each.last + 1)}
    return len(claimed) > SHARED_WORDS * len(speech.units)
