"""The editor's addresses. None names a file: the page gets its own files and the opened media, and nothing else."""

import hmac
import json
import os
import re
from collections.abc import Callable
from http import HTTPStatus
from importlib.resources import files
from pathlib import Path
from urllib.parse import parse_qsl, urlsplit

from wordcue.core.errors import UsageError, WordcueError
from wordcue.core.files import MEGABYTE
from wordcue.hosts.editor import exporting, look, start_page
from wordcue.hosts.editor.commands import ConflictError, Fields
from wordcue.hosts.editor.desk import Desk
from wordcue.hosts.editor.exporting import ExistsError
from wordcue.hosts.editor.tasks import describe
from wordcue.hosts.editor.work import Work
from wordcue.hosts.loopback import PageHandler, PageServer

MAX_REQUEST_BYTES = MEGABYTE
# Of media in one answer. A browser has six connections for all its tabs, so none may be held for long.
CHUNK_BYTES = 2 * MEGABYTE
OPENING_WAIT_S = 0.3
TYPES = {".html": "text/html", ".css": "text/css", ".js": "text/javascript", ".svg": "image/svg+xml"}
PAGE_FILES = {
    file.name: file for file in files(__package__).joinpath("page").iterdir() if Path(file.name).suffix in TYPES
}


class NotFoundError(WordcueError):
    pass


KINDS: dict[type, str] = {ConflictError: "conflict", ExistsError: "exists", NotFoundError: "unknown"}


class EditorServer(PageServer):
    request_queue_size = 64  # the page asks for all its modules at once

    def __init__(self, desk: Desk, port: int, secret: str) -> None:
        self.desk = desk
        self.ticket: str | None = None
        super().__init__(Handler, port, secret)


class Handler(PageHandler):
    server: EditorServer

    def do_GET(self) -> None:
        ticket = self.server.ticket
        if ticket and hmac.compare_digest(self.path.encode(), f"/{ticket}".encode()):
            self.server.ticket = None
            self.begin(HTTPStatus.SEE_OTHER, {"Location": self.server.address, "Content-Length": "0"})
        else:
            self._handle(self._get)

    def do_POST(self) -> None:
        self._handle(self._post)

    def _handle(self, route: Callable[[list[str]], object]) -> None:
        """A route returns JSON, or None if it has answered."""
        if (path := self.admitted_path()) is None:
            return
        try:
            result, status = route(path.split("/")), HTTPStatus.OK
        except ConnectionError:
            return
        except Exception as error:  # the page is the only place where anyone would see it
            kind = KINDS.get(type(error))
            result = {"error": describe(error), "kind": kind}
            status = HTTPStatus.NOT_FOUND if kind == "unknown" else HTTPStatus.BAD_REQUEST
        if result is not None:
            self.answer(json.dumps(result, separators=(",", ":")).encode(), "application/json", status)

    def _get(self, parts: list[str]) -> object:
        desk = self.server.desk
        match parts:
            case [name] if (name := name or "index.html") in PAGE_FILES:
                self.answer(PAGE_FILES[name].read_bytes(), f"{TYPES[Path(name).suffix]}; charset=utf-8")
                return None
            case ["first"]:
                return {"work": desk.first}
            case ["offers"]:
                return start_page.offers()
            case ["work", name, "opening"] if name in desk.openings:
                request, task = desk.openings[name]
                task.wait(OPENING_WAIT_S)
                return task.state() | {"name": request.path.name}
            case ["work", name, what] if name in desk.works:
                return self._get_of(desk.works[name], what)
        raise NotFoundError("That is not open here. Choose it on the start page.")

    def _get_of(self, work: Work, what: str) -> object:
        match what:
            case "changes":
                return work.changes(self._number("since"))
            case "exports":
                return exporting.choices(work.request, work.history.draft)
            case "look":
                return look.reel(work.history.draft, self._number("from"), self._number("length"))
            case "peaks":
                self.answer(bytes(work.sound().peaks[self._number("from") :]), "application/octet-stream")
            case "still":
                self.answer(work.still(self._number("time")), "image/jpeg")
            case "copy":
                with work.history.lock:
                    self.answer(work.history.file.text(work.history.draft).encode(), "application/json")
            case "sound":
                sound = work.sound(with_samples=True)
                self._answer_range(sound.size_bytes, "audio/wav", sound.wav)
            case "media" if work.source and work.media_type:
                with work.source.path.open("rb") as file:

                    def read(first: int, count: int) -> bytes:
                        file.seek(first)
                        return file.read(count)

                    self._answer_range(os.fstat(file.fileno()).st_size, work.media_type, read)
            case _:
                raise NotFoundError("There is no such address.")
        return None

    def _post(self, parts: list[str]) -> object:
        desk, given = self.server.desk, self._fields()
        match parts:
            case ["folder"]:
                return start_page.listing(Path(given.get("path", str)).absolute())
            case ["open"]:
                return {"work": desk.open_chosen(given)}
            case ["work", name, "stop"] if name in desk.openings:
                task = desk.works[name].export if name in desk.works else desk.openings[name][1]
                if task:
                    task.stop()
                return {}
            case ["work", name, "edit"] if name in desk.works:
                return desk.works[name].edit(given)
            case ["work", name, "find"] if name in desk.works:
                return desk.works[name].find(given)
            case ["work", name, "export"] if name in desk.works:
                return desk.works[name].start_export(given)
        raise NotFoundError("That is not open here. Choose it on the start page.")

    def _fields(self) -> Fields:
        length = self.headers["Content-Length"] or ""
        if not re.fullmatch("[0-9]{1,9}", length) or int(length) > MAX_REQUEST_BYTES:
            raise UsageError(f"A request may hold at most {MAX_REQUEST_BYTES // MEGABYTE} MB.")
        try:
            data = json.loads(self.rfile.read(int(length)))
        except (ValueError, RecursionError) as error:
            raise UsageError("The request is not JSON. Reload the page.") from error
        return Fields(data)

    def _number(self, name: str) -> int:
        value = dict(parse_qsl(urlsplit(self.path).query)).get(name, "")
        if not re.fullmatch("[0-9]{1,12}", value):
            raise UsageError(f"The request lacks '{name}'. Reload the page.")
        return int(value)

    def _answer_range(self, size_bytes: int, media_type: str, read: Callable[[int, int], bytes]) -> None:
        headers = {"Content-Type": media_type, "Accept-Ranges": "bytes"}
        wanted = re.fullmatch("bytes=([0-9]{1,18})-([0-9]{0,18})", self.headers["Range"] or "")
        first, end, status = 0, size_bytes, HTTPStatus.OK
        if wanted:
            first, status = int(wanted[1]), HTTPStatus.PARTIAL_CONTENT
            end = min(int(wanted[2]) + 1 if wanted[2] else first + CHUNK_BYTES, size_bytes)
            headers["Content-Range"] = f"bytes {first}-{end - 1}/{size_bytes}"
            if first >= end:
                first, end, status = 0, 0, HTTPStatus.REQUESTED_RANGE_NOT_SATISFIABLE
                headers["Content-Range"] = f"bytes */{size_bytes}"
        self.begin(status, headers | {"Content-Length": str(end - first)})
        for start in range(first, end, CHUNK_BYTES // 8):
            self.wfile.write(read(start, min(CHUNK_BYTES // 8, end - start)))
