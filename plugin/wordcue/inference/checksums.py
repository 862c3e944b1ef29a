"""Telling whether a model's files still hold what was written to them."""

import hashlib
import zlib
from collections.abc import Mapping
from pathlib import Path
from typing import TypedDict

BLOCK_BYTES = 2**22
SHA256_DIGITS, SHA1_DIGITS = 64, 40


class Stamp(TypedDict):
    size_bytes: int
    modified_ns: int
    crc32: int


def stamp_of(path: Path) -> Stamp:
    status, crc32 = path.stat(), 0
    with path.open("rb") as file:
        while block := file.read(BLOCK_BYTES):
            crc32 = zlib.crc32(block, crc32)
    return Stamp(size_bytes=status.st_size, modified_ns=status.st_mtime_ns, crc32=crc32)


def verified(folder: Path, stamps: Mapping[str, Stamp], *, thorough: bool) -> dict[str, Stamp] | None:
    """The files' present stamps, or None if one is damaged. Unless `thorough`, only those touched since are read."""
    present = {}
    for name, stamp in stamps.items():
        status = (folder / name).stat()
        is_untouched = (status.st_size, status.st_mtime_ns) == (stamp["size_bytes"], stamp["modified_ns"])
        present[name] = stamp if is_untouched and not thorough else stamp_of(folder / name)
        if (present[name]["size_bytes"], present[name]["crc32"]) != (stamp["size_bytes"], stamp["crc32"]):
            return None
    return present


def is_damaged_download(path: Path) -> bool:
    """The hub's cache links to a file that is named by its hash: SHA-256 for large ones, and git's for the rest."""
    name = path.resolve().name
    if not path.is_symlink() or len(name) not in (SHA256_DIGITS, SHA1_DIGITS):
        return False
    digest = hashlib.sha256() if len(name) == SHA256_DIGITS else hashlib.sha1(b"blob %d\0" % path.stat().st_size)
    with path.open("rb") as file:
        return hashlib.file_digest(file, lambda: digest).hexdigest() != name
