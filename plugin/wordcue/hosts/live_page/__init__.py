"""A transparent page of live captions, for OBS's browser source."""

import json
import threading
from contextlib import suppress
from dataclasses import asdict, replace
from http import HTTPStatus
from pathlib import Path

from wordcue.captions.presets import Preset
from wordcue.captions.speakers import with_labels
from wordcue.core.errors import WordcueError
from wordcue.core.files import write_text
from wordcue.core.track import Cue
from wordcue.formats.looks.lettering import unpunctuated
from wordcue.formats.looks.typesetting import font_of
from wordcue.hosts.loopback import PageHandler, PageServer, new_secret
from wordcue.pipeline.ledger import state_folder
from wordcue.pipeline.listening import Update
from wordcue.text.fonts import BOLD, REGULAR

FILES = {
    "": ("page.html", "text/html"),
    "page.css": ("page.css", "text/css"),
    "page.js": ("page.js", "text/javascript"),
}
KEEP_ALIVE_S = 15


class LivePage(PageServer):
    """Serves from a thread of its own until it is closed."""

    def __init__(self, port: int, preset: Preset) -> None:
        super().__init__(_Handler, port, _lasting_secret())
        style = preset.style
        self.font = font_of(style, BOLD if style.bold else REGULAR, style.italic)  # the browser may not have it
        self._look = asdict(style) | {
            "karaoke": preset.karaoke,
            "weight": self.font.weight,
            "slanted": self.font.italic,
        }
        self._last: tuple[Cue, ...] = ()
        self.changed = threading.Condition()
        self.event = self._event([])
        threading.Thread(target=self.serve_forever, name="wordcue-page", daemon=True).start()

    def show(self, update: Update) -> None:
        """The newest lines, rolling up. They go when the speech stops."""
        self._last = (*self._last, *update.settled.cues)[-1:] if update.open_cues else ()
        cues = with_labels(replace(update.settled.track, cues=(*self._last, *update.open_cues))).cues
        rules = update.settled.preset.rules
        rows = [line for cue in (cues[-1:] if rules.max_words else cues) for line in cue.lines][-rules.max_lines :]
        unsure_ms = update.provisional[0].start_ms if update.provisional else update.heard_ms + 1
        lines = [
            [
                {
                    "text": word.text if self._look["punctuation"] else unpunctuated(word.text),
                    "joined": word.joined,
                    "provisional": word.end_ms > unsure_ms,
                    "colour": next((run.style.colour for run in word.runs), None),
                }
                for word in row
            ]
            for row in rows
        ]
        with self.changed:
            self.event = self._event(lines)
            self.changed.notify_all()

    def server_close(self) -> None:
        if hasattr(self, "event"):  # else the port was taken, and nothing is served
            self.shutdown()
        super().server_close()

    def _event(self, lines: object) -> bytes:
        return f"data: {json.dumps({'look': self._look, 'lines': lines})}\n\n".encode()


class _Handler(PageHandler):
    server: LivePage

    def do_GET(self) -> None:
        path = self.admitted_path()
        if path == "events":
            self._send_events()
        elif path == "font":
            self.answer(self.server.font.path.read_bytes(), "font/sfnt")
        elif path in FILES:
            name, media_type = FILES[path]
            self.answer(Path(__file__).with_name(name).read_bytes(), f"{media_type}; charset=utf-8")
        elif path is not None:
            self.answer(b"", "text/plain", HTTPStatus.NOT_FOUND)

    def _send_events(self) -> None:
        self.begin(HTTPStatus.OK, {"Content-Type": "text/event-stream"})
        sent = b""
        while True:
            with self.server.changed:
                self.server.changed.wait_for(lambda: self.server.event != sent, KEEP_ALIVE_S)  # noqa: B023
                sent = self.server.event
            self.wfile.write(sent)


def _lasting_secret() -> str:
    """The same on every run, so that the address is typed into OBS only once."""
    path = state_folder() / "live-page-secret"
    with suppress(OSError):
        if secret := path.read_text("ascii").strip():
            return secret
    secret = new_secret()
    with suppress(OSError, WordcueError):
        path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
        write_text(path, secret, force=True, mode=0o600)
    return secret
