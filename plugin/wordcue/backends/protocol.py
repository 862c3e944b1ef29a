"""What a backend is: windows of audio in, timed words out."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import TYPE_CHECKING, Protocol, runtime_checkable

from wordcue.core.model import Word
from wordcue.core.progress import Progress
from wordcue.inference.audio import Audio, Floats

if TYPE_CHECKING:
    from wordcue.timing.forced import Scorer


@dataclass(frozen=True, slots=True)
class Setup:
    """What a backend is loaded with."""

    model: str | None = None  # a repository or a folder; None for the backend's default
    device: str = "auto"
    options: Mapping[str, str] = field(default_factory=dict)  # its own, such as Whisper's "head"
    on_progress: Callable[[Progress], None] = lambda _: None  # downloading and preparing


@dataclass(frozen=True, slots=True)
class Hints:
    """What the user knows about one piece of media."""

    language: str | None = None
    glossary: tuple[str, ...] = ()
    translate: bool = False
    # Turns the roughly timed words heard in a window into the script's words for that stretch,
    # so that a backend can give those, not its own, their exact times.
    respell: Callable[[Sequence[Word]], Sequence[Word]] | None = None
    forced: bool = False  # the words are known and will be aligned to `Heard.evidence`
    # With no `language`: that of the media as a whole, to settle a close call. The first call costs a window's work.
    main_language: Callable[[], str | None] = field(default=lambda: None, repr=False, compare=False)


@dataclass(frozen=True, slots=True)
class Layers:
    """What an encoder made of a whole window, for the heads that read more from it than the words."""

    fingerprint: str  # of the encoder's weights
    by_number: Mapping[int, Floats]  # each is frames by channels


@dataclass(frozen=True, slots=True)
class FrameEvidence:
    """A window's frames, against which an `Aligner` can score any text."""

    source: str  # as its `Scorer` has it
    frame_ms: int
    frames: Floats
    fingerprint: str | None = None  # of the encoder whose `layers` the boundary head can read
    layers: tuple[tuple[int, Floats], ...] = ()

    def compact(self) -> "FrameEvidence":
        """In half precision, to be kept."""
        layers = tuple((number, layer.astype("float16")) for number, layer in self.layers)
        return replace(self, frames=self.frames.astype("float16"), layers=layers)


@dataclass(frozen=True, slots=True)
class Heard:
    """The words of one window: in order, never overlapping or empty, timed from its first sample."""

    words: tuple[Word, ...]
    language: str | None = None  # if the backend can tell; a word in another has its own `language`
    backends: tuple[str, ...] = ()  # those that wrote the words, if this one hands windows on to others
    notices: tuple[str, ...] = ()  # for the user, who is told each once
    layers: Layers | None = field(default=None, repr=False, compare=False)
    evidence: FrameEvidence | None = field(default=None, repr=False, compare=False)


class Backend(Protocol):
    """Made by a factory that takes a `Setup`. Voice detection, windows, repair and resume happen around it."""

    @property
    def max_window_ms(self) -> int:
        """No window will be longer."""

    @property
    def min_window_ms(self) -> int:
        """Windows end at the longest pause after this. Raise it if a short window costs as much as a full one."""

    @property
    def parallel_windows(self) -> int:
        """How many threads should call `recognise` at once."""

    def check(self, hints: Hints) -> None:
        """Raise `UsageError` for a language or task that this backend lacks."""

    def recognise(self, audio: Audio, hints: Hints) -> Heard:
        """The same audio and hints must always give the same words."""


@runtime_checkable
class Router(Protocol):
    """What a backend also offers if it hands windows on to others."""

    def delegate(self, hints: Hints) -> Backend:
        """The one that hears most of such a job, and so decides the windows' length and how many run at once."""


@runtime_checkable
class Streamer(Protocol):
    """What a backend also offers if it can hear live sound as one unbroken stream."""

    def stream(self, chunks: Iterable[Audio], hints: Hints) -> Iterator[tuple[Sequence[Word], Sequence[Word]]]:
        """After each chunk and at the end: the newly finished words, and those still being written. Times are rough."""


@runtime_checkable
class Aligner(Protocol):
    """What a backend also offers if its windows come with `Heard.evidence`."""

    def scorer(self, words: Sequence[Word], hints: Hints) -> "Scorer | None":
        """For the text of which these are the words. None if the model that such a job gets has no such scores."""


def delegate(backend: Backend, hints: Hints) -> Backend:
    """The backend whose window sizes such a job should have."""
    return backend.delegate(hints) if isinstance(backend, Router) else backend
