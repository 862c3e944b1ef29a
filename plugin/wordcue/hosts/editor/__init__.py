"""The caption editor: a page on loopback that only shows and asks, while every rule and edit is here in Python."""

import threading
from contextlib import suppress
from typing import Self
from urllib.parse import urljoin

from wordcue.core.errors import WordcueError
from wordcue.hosts.editor.desk import Desk
from wordcue.hosts.editor.opening import Request
from wordcue.hosts.editor.server import EditorServer
from wordcue.hosts.loopback import new_secret

# A browser keeps unsaved typing by port, so the next run finds it there. The secret is new each time.
USUAL_PORT = 8437

__all__ = ["Editor", "Request"]


class Editor:
    """Serves while its `with` block lasts. A request that names no file gives the start page."""

    def __init__(self, request: Request, port: int | None = None) -> None:
        self.desk = Desk(request.job)
        request.job.check()
        self._server = _bound(self.desk, port)
        try:
            if request.media or request.given:
                self.desk.first = self.desk.open(request)
        except BaseException:
            self._server.server_close()
            raise

    @property
    def address(self) -> str:
        return self._server.address

    def one_time_address(self) -> str:
        """For a browser's command line, which other users can read. It leads to `address` once, and then nowhere."""
        self._server.ticket = new_secret()
        return urljoin(self.address, f"/{self._server.ticket}")

    def failure(self) -> str | None:
        """Waits for the request's file to open, and says why if it didn't."""
        if self.desk.first is None:
            return None
        _, task = self.desk.openings[self.desk.first]
        task.wait()
        return task.error

    def __enter__(self) -> Self:
        threading.Thread(target=self._server.serve_forever, args=(0.1,), daemon=True).start()
        return self

    def __exit__(self, *_: object) -> None:
        self._server.shutdown()
        self._server.server_close()
        self.desk.close()


def _bound(desk: Desk, port: int | None) -> EditorServer:
    if port is None:
        with suppress(WordcueError):
            return EditorServer(desk, USUAL_PORT, new_secret())
    return EditorServer(desk, port or 0, new_secret())
