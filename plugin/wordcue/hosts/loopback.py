"""A page that only this user's browser can reach: on loopback, behind a secret, and under no other host's name."""

import hmac
import secrets
import socketserver
from collections.abc import Mapping
from http import HTTPStatus
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import urlsplit

from wordcue.core.errors import WordcueError

HOST = "127.0.0.1"
# The page may load nothing but its own files, and its address goes to nobody.
SAFETY_HEADERS = {
    "Content-Security-Policy": "default-src 'self'; base-uri 'none'; form-action 'none'; frame-ancestors 'none'",
    "Referrer-Policy": "no-referrer",
    "X-Content-Type-Options": "nosniff",
    "Cache-Control": "no-store",
}


def new_secret() -> str:
    return secrets.token_urlsafe(24)


class PageServer(ThreadingHTTPServer):
    def __init__(self, handler: type["PageHandler"], port: int, secret: str) -> None:
        self.secret = secret
        try:
            super().__init__((HOST, port), handler)
        except OSError as error:
            raise WordcueError(f"Port {port} can't be used ({error.strerror}). Choose another with --port.") from error

    def server_bind(self) -> None:
        socketserver.TCPServer.server_bind(self)  # the HTTP server's own would look this machine's name up
        self.server_port = self.socket.getsockname()[1]

    def handle_error(self, request: object, client_address: object) -> None:
        """A tab that closes is no news, and the library never prints."""

    @property
    def address(self) -> str:
        return f"http://{HOST}:{self.server_port}/{self.secret}/"


class PageHandler(BaseHTTPRequestHandler):
    server: PageServer
    timeout = 30

    def admitted_path(self) -> str | None:
        """What follows the secret. None if the request was refused, and has had its answer."""
        hosts = {f"{name}:{self.server.server_port}" for name in (HOST, "localhost")}
        secret, _, path = urlsplit(self.path).path.removeprefix("/").partition("/")
        is_ours = self.headers["Host"] in hosts and self.headers["Origin"] in (None, f"http://{self.headers['Host']}")
        if is_ours and hmac.compare_digest(secret.encode(), self.server.secret.encode()):
            return path
        self.close_connection = True
        self.answer(b"Open the address that wordcue printed.\n", "text/plain", HTTPStatus.FORBIDDEN)
        return None

    def begin(self, status: HTTPStatus, headers: Mapping[str, str]) -> None:
        self.send_response(status)
        for name, value in {**SAFETY_HEADERS, **headers}.items():
            self.send_header(name, value)
        self.end_headers()

    def answer(self, body: bytes, media_type: str, status: HTTPStatus = HTTPStatus.OK) -> None:
        self.begin(status, {"Content-Type": media_type, "Content-Length": str(len(body))})
        self.wfile.write(body)

    def log_message(self, format: str, *args: object) -> None:
        """The address holds the secret."""
