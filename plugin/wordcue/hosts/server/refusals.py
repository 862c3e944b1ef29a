"""Every failure as an answer that its client can't mistake for a result."""

from collections.abc import Mapping

from fastapi import FastAPI, Request, Response
from fastapi.exceptions import RequestValidationError
from fastapi.responses import JSONResponse
from starlette.exceptions import HTTPException
from starlette.requests import ClientDisconnect

from wordcue.core.errors import MediaError, TooLongError, UsageError, WordcueError
from wordcue.hosts.server.log import log_request, one_line

CLIENT_LEFT = 499


def answer_failures(app: FastAPI) -> None:
    for kind in (HTTPException, RequestValidationError, ClientDisconnect, WordcueError, Exception):
        app.add_exception_handler(kind, _refuse)


async def _refuse(request: Request, error: Exception) -> Response:
    status, message, headers = _explain(error)
    path = request.scope["path"]
    log_request(request, f"{status} {error if status == 500 else message}")
    headers = {**headers, "X-Wordcue-Error": one_line(message)}
    # Bazarr never looks at the status, and saves any body as the subtitle. A mistyped endpoint ends the same way.
    if path.rstrip("/").endswith("/asr"):
        return Response(b"", status, headers)
    if path.rstrip("/").endswith("/detect-language"):
        return JSONResponse({}, status, headers)
    kind = "invalid_request_error" if status < 500 else "server_error"
    return JSONResponse({"error": {"message": message, "type": kind, "param": None, "code": None}}, status, headers)


def _explain(error: Exception) -> tuple[int, str, Mapping[str, str]]:
    if isinstance(error, HTTPException):
        return error.status_code, error.detail, error.headers or {}
    if isinstance(error, RequestValidationError):
        return 400, " ".join(f"{fault['loc'][-1]}: {fault['msg']}." for fault in error.errors()), {}
    if isinstance(error, MediaError):  # the only media here is the upload, whose path is none of the client's business
        return 413 if isinstance(error, TooLongError) else 400, f"The upload: {error.cause}", {}
    if isinstance(error, UsageError):
        return 400, str(error), {}
    if isinstance(error, ClientDisconnect):
        return CLIENT_LEFT, "The client left, so its job was cancelled.", {}
    return 500, "The server failed. Its log has the cause.", {}
