"""The registry of backends. The built-in ones use the same entry points as anyone else's."""

from importlib.metadata import entry_points

from wordcue.backends.protocol import Backend, Heard, Hints, Setup
from wordcue.core.errors import UsageError
from wordcue.inference.audio import SAMPLE_RATE_HZ, SAMPLES_PER_MS, Audio

__all__ = ["SAMPLES_PER_MS", "SAMPLE_RATE_HZ", "Audio", "Backend", "Heard", "Hints", "Setup", "load_backend"]

ENTRY_POINT_GROUP = "wordcue.backends"


def load_backend(name: str, setup: Setup) -> Backend:
    registered = entry_points(group=ENTRY_POINT_GROUP)
    if name.lower() not in registered.names:
        raise UsageError(f"There is no backend '{name}'. Choose from: {', '.join(sorted(registered.names))}.")
    backend: Backend = registered[name.lower()].load()(setup)
    return backend


def backend_version(name: str) -> str | None:
    """That of the package which provides it."""
    return next((each.dist.version for each in entry_points(group=ENTRY_POINT_GROUP, name=name) if each.dist), None)
