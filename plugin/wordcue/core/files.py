"""Reading the user's text files, and writing outputs whole or not at all."""

import os
import re
import secrets
import shutil
import stat
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from wordcue.core.errors import UsageError, WordcueError

MEGABYTE = 1_000_000
SURE_CONFIDENCE = 0.2  # chardet's own threshold
# chardet is as confident of UTF-8 with one stray byte as of a Latin code page, so its word is taken only for these.
SURE_ENCODINGS = re.compile(
    r"utf|cp125[1356]|cp8(66|74)|koi8|iso8859-[5-8]$|mac-cyr|cp9(32|49|50)|shift|euc|gb|big5|iso2022"
)
# A subtitle file's times are left out of its sample, as they would halve the confidence.
_TIMES = re.compile(rb"\n[\d\n]{1,12}:\d\d[:,.][\d:,. >-]*|,\d:\d\d:\d\d\.\d\d")
LINE_END = re.compile(r"\r\n?|\n")
# What comes along with pasted text: a terminal's colour codes, control characters, and Markdown's fences.
_NOT_TEXT = re.compile(r"\x1b\[[\d;]*m|[\x00-\x08\x0e-\x1b\x7f\ufeff]|^```\w*$", re.MULTILINE)


def read_bytes(path: Path, limit_mb: int) -> bytes:
    try:
        with path.open("rb") as file:
            data = file.read(limit_mb * MEGABYTE + 1)
    except IsADirectoryError as error:
        raise WordcueError(f"{path}: is a folder. Name a file in it.") from error
    except OSError as error:
        raise WordcueError(f"{path}: can't be read ({error.strerror}). Check the name and permissions.") from error
    if len(data) > limit_mb * MEGABYTE:
        raise WordcueError(f"{path}: over the limit of {limit_mb} MB for this kind of file. Is it the right one?")
    return data


def read_text(path: Path, limit_mb: int, encoding: str | None = None) -> str:
    """A text file, with every line end as \\n. `encoding` is for a file that isn't Unicode."""
    data = read_bytes(path, limit_mb)
    return LINE_END.sub("\n", data.decode(encoding_of(data, str(path), encoding)))


def encoding_of(data: bytes, name: str, encoding: str | None = None) -> str:
    """The codec that decodes `data`. A guess that chardet isn't sure of is never used: it would garble letters."""
    import chardet

    check_encoding(encoding)
    sample = _TIMES.sub(b"", data.replace(b"\r", b"\n"))  # chardet takes a bare CR as a sign of a Mac code page
    guess = chardet.detect(sample, max_bytes=len(data) + 1, prefer_superset=True, compat_names=False)
    sure = guess["encoding"] if guess["confidence"] >= SURE_CONFIDENCE else None
    sure = sure if sure and SURE_ENCODINGS.match(sure) else None
    codec = sure if sure and sure.startswith("utf") else encoding or sure or "utf-8"
    try:
        data.decode(codec)
    except UnicodeDecodeError as error:
        if guess["encoding"] is None:  # such as a Word document
            raise WordcueError(f"{name}: is not a text file. Save it as plain text, in UTF-8.") from error
        line = len(data[: error.start + 1].splitlines())
        raise WordcueError(
            f"{name}, line {line}: byte {data[error.start]:02X} is not {codec.upper()} text, and the encoding can't be "
            "told for sure. Mend that line, save the file as UTF-8, or give --encoding, such as cp1252 (Western) or "
            "cp1250 (Central European)."
        ) from error
    return codec


def check_encoding(encoding: str | None) -> None:
    try:
        b" ".decode(encoding or "utf-8", "ignore")
    except (LookupError, ValueError) as error:
        raise UsageError(f"There is no encoding '{encoding}'. Give one such as cp1252, cp1251 or shift_jis.") from error


def read_plain_text(path: Path, limit_mb: int, encoding: str | None = None) -> str:
    """Text that someone typed or pasted, with nothing that would be shown but wasn't meant as words."""
    return without_debris(read_text(path, limit_mb, encoding))


def without_debris(text: str) -> str:
    return _NOT_TEXT.sub("", text)


def make_folder(folder: Path, way_out: str, mode: int = 0o777) -> None:
    try:
        folder.mkdir(mode, parents=True, exist_ok=True)
    except OSError as error:
        raise WordcueError(f"{folder}: can't be made ({error.strerror}). {way_out}") from error


def check_writable(path: Path, *, force: bool) -> None:
    """Fail now, before any work, if `path` could not be written later."""
    if os.path.isdir(path):  # noqa: PTH112 (Path.is_dir can raise)
        raise WordcueError(f"{path}: is a folder. Name a file, or use -d for a folder.")
    _check_replaceable(path, force)
    with _draft_beside(path):
        pass


@contextmanager
def atomic_output(path: Path, *, force: bool) -> Iterator[Path]:
    """An empty draft with the same suffix, which takes the place of `path` only if the block succeeds."""
    with _draft_beside(path) as draft:
        if path.is_file():
            shutil.copymode(path, draft)  # a private file stays private
            draft.chmod(draft.stat().st_mode | stat.S_IWUSR)
        yield draft
        with draft.open("r+b") as file:
            os.fsync(file.fileno())
        _check_replaceable(path, force)  # hours may have passed since the first check
        draft.replace(os.path.realpath(path))


def write_text(path: Path, text: str, *, force: bool, mode: int | None = None) -> None:
    write_bytes(path, text.encode(), force=force, mode=mode)


def write_bytes(path: Path, data: bytes, *, force: bool, mode: int | None = None) -> None:
    with atomic_output(path, force=force) as draft:
        if mode is not None:
            draft.chmod(mode)
        draft.write_bytes(data)


def _check_replaceable(path: Path, force: bool) -> None:
    if os.path.exists(path) and not path.is_file():  # noqa: PTH110
        raise WordcueError(f"{path}: is not an ordinary file. Name a file, or use - for standard output.")
    if os.path.lexists(path) and not force:
        raise WordcueError(f"{path}: already exists. Use --force to replace it.")


@contextmanager
def _draft_beside(path: Path) -> Iterator[Path]:
    """Beside the file itself, where `path` is a link."""
    draft = Path(os.path.realpath(path)).with_name(f".wordcue-{secrets.token_hex(6)}{path.suffix}")
    try:
        draft.touch(exist_ok=False)
        try:
            yield draft
        finally:
            draft.unlink(missing_ok=True)
    except OSError as error:
        raise WordcueError(f"{path}: can't be written ({error.strerror}). Choose another place.") from error
