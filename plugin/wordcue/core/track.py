"""What is shown: cues."""

from dataclasses import dataclass

from wordcue.core.model import Word, join_words


@dataclass(frozen=True, slots=True)
class Cue:
    """Lines of words that are on screen together."""

    start_ms: int
    end_ms: int
    lines: tuple[tuple[Word, ...], ...]

    @property
    def words(self) -> tuple[Word, ...]:
        return tuple(word for line in self.lines for word in line)

    @property
    def text(self) -> str:
        return "\n".join(join_words(line) for line in self.lines)
