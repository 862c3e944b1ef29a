"""The options that choose and set up a backend."""

import functools
from collections.abc import Callable
from typing import Any

import click

# Each goes into `Setup.options` under its own name.
BACKEND_FILES = {
    "head": "Whisper: a CTC head of your own.",
    "vocab": "Whisper: the characters of a head in the published Hindi format.",
    "weights": "Kyutai: local weights.",
    "codec": "Kyutai: a local codec.",
    "tokenizer": "Kyutai: a local tokenizer.",
    "config": "Kyutai: a local config.",
}
OPTIONS = (
    click.option("--backend", default="auto", metavar="NAME", help="parakeet, whisper or kyutai; else by language."),
    click.option("--model", metavar="NAME|DIR", help="A Hugging Face repository, or a checkpoint's folder."),
    click.option("--device", default="auto", type=click.Choice(["auto", "cpu", "cuda", "mps"], case_sensitive=False)),
    *(click.option(f"--{name}", metavar="FILE", help=text) for name, text in BACKEND_FILES.items()),
)


def backend_options(command: Callable[..., None]) -> Callable[..., None]:
    """Adds the options, and passes the command the arguments of `Transcriber`."""

    @functools.wraps(command)
    def with_files(*args: Any, **options: Any) -> None:
        files = {name: path for name in BACKEND_FILES if (path := options.pop(name))}
        command(*args, options=files, **options)

    for option in reversed(OPTIONS):
        option(with_files)
    return with_files
