"""Tidying up after `kill -9`, which no `finally` survives.

A small second process waits on a pipe. The system closes the pipe when this one dies, however it dies.
That process runs this file as a script, so it imports only the standard library.
"""

import glob
import os
import shutil
import signal
import subprocess
import sys
import time
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress

LET_GO_S = 0.5  # Windows removes no file that a process still has open


@contextmanager
def watchdog(patterns: Sequence[str], child_pid: int = 0) -> Iterator[None]:
    """If this process is killed inside the block, the child is too, and what the glob patterns match is removed."""
    command = [sys.executable, "-I", "-S", __file__, str(child_pid), *patterns]
    silent = subprocess.DEVNULL
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=silent, stderr=silent, start_new_session=True) as dog:
        try:
            yield
        finally:
            dog.kill()


def _watch(child_pid: int, patterns: Sequence[str]) -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    sys.stdin.buffer.read()
    if child_pid:
        with suppress(OSError):
            os.kill(child_pid, getattr(signal, "SIGKILL", signal.SIGTERM))
        time.sleep(LET_GO_S)
    for path in (path for pattern in patterns for path in glob.glob(pattern)):  # noqa: PTH207
        shutil.rmtree(path, ignore_errors=True)
        with suppress(OSError):
            os.remove(path)  # noqa: PTH107


if __name__ == "__main__":
    _watch(int(sys.argv[1]), sys.argv[2:])
