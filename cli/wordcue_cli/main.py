"""The command group: `caption` by default, commands imported on demand, and failures as one line."""

import difflib
import importlib
import io
import os
import signal
import sys
from contextlib import suppress
from typing import Any

import click

from wordcue.core.errors import UsageError, WordcueError
from wordcue_cli.display import say

# Each is the function `command` in the module of that name.
COMMANDS = (
    "caption",
    "render",
    "listen",
    "sync",
    "convert",
    "check",
    "review",
    "serve",
    "presets",
    "models",
    "install",
    "train-head",
)
INTERRUPTED_STATUS = 130


class Commands(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(COMMANDS)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name not in COMMANDS:
            return None
        command: click.Command = importlib.import_module(f"wordcue_cli.{cmd_name.replace('-', '_')}").command
        return command

    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        if args == ["help"]:
            args = ["--help"]
        if args and args[0] not in (*COMMANDS, "-h", "--help", "--version"):
            meant = difflib.get_close_matches(args[0], COMMANDS, 1, 0.75)
            if meant and "." not in args[0] and not os.path.lexists(args[0]):
                ctx.fail(f"There is no command or file '{args[0]}'. Did you mean '{meant[0]}'?")
            args = ["caption", *args]
        return super().parse_args(ctx, args)

    def invoke(self, ctx: click.Context) -> Any:
        try:
            return super().invoke(ctx)
        except WordcueError as error:
            say(f"wordcue: {error}")
            sys.exit(2 if isinstance(error, UsageError) else 1)
        except BrokenPipeError:
            raise  # click ends quietly
        except OSError as error:
            way_out = "Check the name, permissions and free space."
            say(f"wordcue: {error.filename or 'output'}: {error.strerror or error}. {way_out}")
            sys.exit(1)
        except KeyboardInterrupt:
            with suppress(OSError):  # after SIGHUP, the terminal is gone
                say("wordcue: interrupted. Run the same command again to go on.")
            sys.exit(INTERRUPTED_STATUS)


@click.group(cls=Commands, context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 100})
@click.version_option(package_name="wordcue")
def main() -> None:
    """Captions that need no clean-up.

    `wordcue talk.mp4` is short for `wordcue caption talk.mp4`, and writes talk.srt.
    """


def run() -> None:
    """The installed command."""
    if isinstance(sys.stdout, io.TextIOWrapper):  # on Windows, a pipe or file would get the local code page
        sys.stdout.reconfigure(encoding="utf-8", errors="surrogateescape")
    for name in {"SIGTERM", "SIGHUP"} & signal.Signals.__members__.keys():
        if signal.getsignal(signal.Signals[name]) != signal.SIG_IGN:  # as under nohup
            signal.signal(signal.Signals[name], signal.default_int_handler)  # so that drafts are removed, as on Ctrl-C
    try:
        main(prog_name="wordcue")
    except SystemExit as stop:
        if not isinstance(stop.code, int):
            raise
        # Python would take the model apart piece by piece, and first wait for any windows still in the encoder.
        with suppress(OSError):
            sys.stdout.flush()
        os._exit(stop.code)
