"""Spooling a multipart request to disk as it arrives."""

import asyncio
import glob
import os
import secrets
from collections.abc import AsyncIterator, Iterator
from contextlib import AbstractContextManager, ExitStack, asynccontextmanager, contextmanager
from dataclasses import dataclass
from pathlib import Path
from tempfile import TemporaryDirectory, gettempdir

from python_multipart.exceptions import FormParserError
from python_multipart.multipart import Field, File, FormParser, parse_options_header
from starlette.datastructures import ImmutableMultiDict
from starlette.exceptions import HTTPException
from starlette.requests import Request

from wordcue.core.files import MEGABYTE
from wordcue.core.watchdog import watchdog

STALL_S = 30
MAX_FIELDS, MAX_FIELD_BYTES = 200, 16_000
FOLDER_PREFIX = f"wordcue-upload-{secrets.token_hex(6)}-"  # this server's own


@dataclass(frozen=True, slots=True)
class Upload:
    path: Path  # a name of our own: the client's could steer FFmpeg
    fields: ImmutableMultiDict[str, str]


@asynccontextmanager
async def spooled(request: Request, file_field: str, limit_mb: int) -> AsyncIterator[Upload]:
    """The request's one file, in a private folder that is removed afterwards."""
    files: list[File] = []
    fields: list[tuple[str, str]] = []

    def on_field(field: Field) -> None:
        name, value = ((part or b"").decode(errors="replace") for part in (field.field_name, field.value))
        fields.append((name.removesuffix("[]"), value))

    def on_file(file: File) -> None:
        stack.callback(file.close)
        if files or file.field_name != file_field.encode():
            raise HTTPException(400, f"Send one file, in the field '{file_field}'.")
        file.file_object.flush()
        files.append(file)

    with ExitStack() as stack:
        with _as_refusals():
            folder = stack.enter_context(TemporaryDirectory(prefix=FOLDER_PREFIX, ignore_cleanup_errors=True))
            config = {
                "UPLOAD_DIR": folder,
                "UPLOAD_DELETE_TMP": False,
                "MAX_MEMORY_FILE_SIZE": 0,
                "MAX_FIELDS": MAX_FIELDS,
                "MAX_FIELD_SIZE": MAX_FIELD_BYTES,
            }
            parser = FormParser("multipart/form-data", on_field, on_file, boundary=_boundary(request), config=config)
            await _feed(request, parser, limit_mb)
        if not files or not files[0].actual_file_name:
            raise HTTPException(400, f"The file is missing, empty or cut short. Send it in the field '{file_field}'.")
        yield Upload(Path(os.fsdecode(files[0].actual_file_name)), ImmutableMultiDict(fields))


def removed_if_killed() -> AbstractContextManager[None]:
    """For as long as the server runs."""
    return watchdog([glob.escape(str(Path(gettempdir(), FOLDER_PREFIX))) + "*"])


def _boundary(request: Request) -> bytes:
    kind, options = parse_options_header(request.headers.get("content-type"))
    if kind.lower() != b"multipart/form-data" or not options.get(b"boundary"):
        raise HTTPException(400, "The body must be multipart/form-data, with the file in it.")
    return options[b"boundary"]


async def _feed(request: Request, parser: FormParser, limit_mb: int) -> None:
    def check_size(size_bytes: int) -> None:
        if size_bytes > limit_mb * MEGABYTE:
            raise HTTPException(413, f"The upload is over {limit_mb} MB. Send only the audio, or raise --max-upload.")

    check_size(int(request.headers.get("content-length", 0)))
    async with asyncio.timeout(STALL_S) as deadline:
        async for chunk in request.stream():
            check_size(parser.bytes_received + len(chunk))
            parser.write(chunk)
            deadline.reschedule(asyncio.get_running_loop().time() + STALL_S)
    parser.finalize()


@contextmanager
def _as_refusals() -> Iterator[None]:
    try:
        yield
    except TimeoutError as error:
        raise HTTPException(408, f"The upload stalled for {STALL_S} s. Send it again.") from error
    except OSError as error:
        raise HTTPException(507, "The server can't store the upload. Free space in its temporary folder.") from error
    except FormParserError as error:
        limits = f"Beside the file, send at most {MAX_FIELDS} fields of {MAX_FIELD_BYTES} bytes each."
        raise HTTPException(400, f"The multipart body can't be read: {str(error).rstrip('.')}. {limits}") from error
