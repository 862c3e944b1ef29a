"""The captions as they stand between two edits."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from fractions import Fraction

from wordcue.captions.frames import Frames
from wordcue.captions.presets import Preset
from wordcue.captions.time_rules import lanes
from wordcue.core.model import Transcript, Word
from wordcue.core.track import Cue, Track


@dataclass(frozen=True, slots=True)
class Draft:
    about: Transcript  # with no words, as the cues hold those: the language, picture, shots and speakers
    track: Track
    preset: Preset
    preset_source: str = "default"  # a name or a file
    overrides: Mapping[str, object] = field(default_factory=dict)
    pinned_ms: frozenset[int] = frozenset()  # cue edges that the user set, which outlast new breaks

    @property
    def cues(self) -> tuple[Cue, ...]:
        return self.track.cues

    @property
    def language(self) -> str | None:
        return self.track.language or self.about.language

    @property
    def frame_rate(self) -> Fraction | None:
        return self.about.picture.frame_rate if self.about.picture else None

    @property
    def frames(self) -> Frames:
        return Frames(self.preset.rules, self.frame_rate)

    @property
    def gap_ms(self) -> int:
        return self.frames.to_ms(self.frames.gap)

    def on_frame(self, time_ms: int) -> int:
        return self.frames.to_ms(self.frames.nearest(max(time_ms, 0)))

    def gap_before(self, time_ms: int) -> int:
        """The latest end for a cue whose successor starts at `time_ms`."""
        return self.frames.to_ms(self.frames.nearest(time_ms) - self.frames.gap)

    def gap_after(self, time_ms: int) -> int:
        return self.frames.to_ms(self.frames.nearest(time_ms) + self.frames.gap)

    def with_cues(self, cues: Iterable[Cue]) -> "Draft":
        return replace(self, track=replace(self.track, cues=tuple(sorted(cues, key=lambda cue: cue.start_ms))))

    def changed(self, changes: Mapping[int, Sequence[Cue]]) -> "Draft":
        """With other cues, or none, in the place of those at these indexes."""
        return self.with_cues(new for index, cue in enumerate(self.cues) for new in changes.get(index, (cue,)))

    def neighbour(self, index: int, step: int) -> int | None:
        """The cue before or after, among those that take turns with this one."""
        others = range(index + step, len(self.cues) if step > 0 else -1, step)
        return next((other for other in others if take_turns(self.cues[index], self.cues[other])), None)


def take_turns(one: Cue, other: Cue) -> bool:
    return lanes((one, other)) == [[0, 1]]


def ink(text: str) -> int:
    return sum(map(len, text.split()))


def map_words(cue: Cue, change: Callable[[Word], Word]) -> Cue:
    """Words are taken in order."""
    lines = tuple(tuple(map(change, line)) for line in cue.lines)
    return cue if lines == cue.lines else replace(cue, lines=lines)


def word_range(cue: Cue, first_ink: int, last_ink: int) -> range:
    """The words that a selection touches. A cursor touches one."""
    touched, reached = [], 0
    for number, word in enumerate(cue.words):
        start, reached = reached, reached + ink(word.text)
        if start < max(last_ink, first_ink + 1) and reached > first_ink:
            touched.append(number)
    return range(touched[0], touched[-1] + 1) if touched else range(len(cue.words))[-1:]
