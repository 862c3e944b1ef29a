"""Who may call: never a web page, and from another machine only with the key."""

import base64
import ipaddress
import re
import secrets
from contextlib import suppress

from starlette.datastructures import Headers
from starlette.exceptions import HTTPException

from wordcue.hosts.server.settings import Settings

# Nobody can register these, so no web site can point one at this machine.
LOCAL_NAMES = ("localhost", "host.docker.internal", "host.containers.internal")


def check_access(headers: Headers, settings: Settings) -> None:
    # Browsers send Origin with every POST, and no page can take it off.
    if "origin" in headers or headers.get("sec-fetch-site", "none") != "none":
        raise HTTPException(403, "Web pages may not call this server. Call it from a program.")
    if settings.api_key:
        if not secrets.compare_digest(_offered_key(headers), settings.api_key.encode()):
            message = "The API key is missing or wrong. Send it as a bearer token, or as the password in the URL."
            raise HTTPException(401, message, {"WWW-Authenticate": "Bearer"})
    elif not settings.open_to_network and not _names_this_machine(headers.get("host", "")):
        raise HTTPException(403, "Without an API key, this server answers only to localhost. Set WORDCUE_API_KEY.")


def is_loopback(address: str) -> bool:
    with suppress(ValueError):
        return ipaddress.ip_address(address).is_loopback
    return False


def _names_this_machine(host: str) -> bool:
    name = re.sub(r":\d+$", "", host).strip("[]").lower()
    return name in LOCAL_NAMES or is_loopback(name)


def _offered_key(headers: Headers) -> bytes:
    """Bazarr has no setting for a key, but sends the password of an endpoint such as http://user:KEY@host."""
    scheme, _, credentials = headers.get("authorization", "").encode("latin-1").partition(b" ")
    if scheme.lower() == b"basic":
        with suppress(ValueError):
            return base64.b64decode(credentials).partition(b":")[2]
    return credentials.strip() if scheme.lower() == b"bearer" else b""
