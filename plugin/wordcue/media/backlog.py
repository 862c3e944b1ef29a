"""Sound that has arrived and is not yet heard. It waits on disk, so falling behind costs no speech and no memory."""

import tempfile
import threading
from collections.abc import Iterable, Iterator

import numpy as np

from wordcue.inference.audio import SAMPLES_PER_MS, Audio

BYTES_PER_MS = SAMPLES_PER_MS * np.dtype(np.float32).itemsize
WAKE_EVERY_S = 0.1


class Backlog:
    """Reads `blocks` in a thread of its own, up to `most_ms` ahead where the sender can be kept waiting."""

    def __init__(self, blocks: Iterable[Audio], most_ms: int | None = None) -> None:
        self._file = tempfile.TemporaryFile()  # noqa: SIM115 (it has no name, and lives as long as this does)
        self._changed = threading.Condition()
        self._most_ms = most_ms
        self._read_bytes = self._written_bytes = 0
        self._has_ended = False
        self.error: Exception | None = None  # what ended the reading, if not the end of the sound
        threading.Thread(target=self._fill, args=(blocks,), name="wordcue-feed", daemon=True).start()

    @property
    def waiting_ms(self) -> int:
        return (self._written_bytes - self._read_bytes) // BYTES_PER_MS

    def end(self) -> None:
        """Take no more. What has arrived is still given out. It takes no lock, so a signal's handler may call it."""
        self._has_ended = True

    def chunks(self, least_ms: int, most_ms: int) -> Iterator[Audio]:
        """Each time, all that is waiting."""
        with self._file:
            while len(chunk := self._take(least_ms, most_ms)):
                yield chunk

    def _take(self, least_ms: int, most_ms: int) -> Audio:
        with self._changed:
            while self.waiting_ms < least_ms and not self._has_ended:
                self._changed.wait(WAKE_EVERY_S)
            self._file.seek(self._read_bytes)
            data = self._file.read(most_ms * BYTES_PER_MS)
            self._read_bytes += len(data)
            if self._read_bytes == self._written_bytes:
                self._read_bytes = self._written_bytes = self._file.truncate(0)
            self._changed.notify()
        return np.frombuffer(data, np.float32)

    def _fill(self, blocks: Iterable[Audio]) -> None:
        try:
            for block in blocks:
                with self._changed:
                    while self._most_ms and self.waiting_ms >= self._most_ms and not self._has_ended:
                        self._changed.wait(WAKE_EVERY_S)
                    if self._has_ended:
                        return
                    self._file.seek(self._written_bytes)
                    self._written_bytes += self._file.write(block.astype(np.float32).tobytes())
                    self._changed.notify()
        except Exception as error:  # raised by whoever takes the chunks, once they are all heard
            self.error = error
        finally:
            self.end()
