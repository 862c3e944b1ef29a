"""An HTTP server that speaks OpenAI's transcription API and Bazarr's, with the model kept warm."""

from wordcue.core.errors import MissingExtraError

try:
    from wordcue.hosts.server.app import create_app, listen, run
    from wordcue.hosts.server.settings import Settings
except ModuleNotFoundError as error:
    if error.name not in ("fastapi", "starlette", "uvicorn", "python_multipart"):
        raise
    raise MissingExtraError("wordcue serve", "server") from error

__all__ = ["Settings", "create_app", "listen", "run"]
