"""uvicorn waits for a request's header for ever, so idle connections could use up the server's sockets."""

import asyncio

from uvicorn.protocols.http.h11_impl import H11Protocol

HEADER_S = 30.0


class TimedProtocol(H11Protocol):
    """Closes a connection that has not brought a whole header in time, however slowly it drips."""

    _header_timer: asyncio.TimerHandle | None = None

    def connection_made(self, transport: asyncio.Transport) -> None:  # type: ignore[override]
        super().connection_made(transport)
        self._expect_header()

    def on_response_complete(self) -> None:
        self._expect_header()
        super().on_response_complete()

    def connection_lost(self, exc: Exception | None) -> None:
        if self._header_timer:
            self._header_timer.cancel()
        super().connection_lost(exc)

    def _expect_header(self) -> None:
        if self._header_timer:
            self._header_timer.cancel()
        self._header_timer = self.loop.call_later(HEADER_S, self._close_if_idle)

    def _close_if_idle(self) -> None:
        if self.cycle is None or self.cycle.response_complete:
            self.transport.close()
