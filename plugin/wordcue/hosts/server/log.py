"""The server's log: a line for each request, and never a word of a transcript."""

import logging

from starlette.requests import Request

MAX_CHARACTERS = 500


def log_request(request: Request, text: object, level: int = logging.WARNING) -> None:
    logging.getLogger("wordcue.server").log(
        level, "%s %s: %s", request.method, one_line(request.scope["path"]), one_line(text)
    )


def one_line(text: object) -> str:
    """In ASCII, so that it can be a header too."""
    return str(text).encode("unicode_escape").decode()[:MAX_CHARACTERS].strip()
