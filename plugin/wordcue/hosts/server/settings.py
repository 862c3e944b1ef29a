"""What whoever starts the server decides. A request can change none of it."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path


@dataclass(frozen=True, slots=True)
class Settings:
    api_key: str | None = field(default=None, repr=False)
    open_to_network: bool = False  # other machines may call without a key
    max_upload_mb: int = 1000
    max_requests: int = 32  # uploading, waiting or being transcribed
    preset: str | Path = "default"
    overrides: Mapping[str, object] = field(default_factory=dict)
    glossary: tuple[str, ...] = ()
