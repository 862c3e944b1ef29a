"""`wordcue listen`"""

import signal
import sys
from collections.abc import Callable
from contextlib import ExitStack
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from wordcue.core.errors import UsageError
from wordcue_cli import display
from wordcue_cli.backend_options import backend_options
from wordcue_cli.delivery_options import FILE
from wordcue_cli.listening_options import live_options
from wordcue_cli.look_options import look_options
from wordcue_cli.preset_options import preset_options
from wordcue_cli.speaker_options import speakers_option
from wordcue_cli.wording_options import wording_options

if TYPE_CHECKING:
    from wordcue.pipeline.jobs import Job
    from wordcue.pipeline.listening import Listener, Update

Sink = Callable[["Update"], object]


@click.command("listen")
@click.argument("source", metavar="mic|-|FILE|URL")
@click.option("-f", "--format", "format_name", metavar="NAME", help="srt, vtt or jsonl: a line for each final word.")
@click.option("-o", "--output", "path", type=FILE, metavar="FILE", help="Write here, in the format of its suffix.")
@click.option("--force", is_flag=True, help="Replace the output if it exists.")
@click.option("--page", is_flag=True, help="Serve a transparent page for OBS's browser source.")
@click.option("--port", default=9010, type=click.IntRange(0, 65535), metavar="N", help="The page's; 9010.")
@click.option("--raw", is_flag=True, help="The sound has no header: 16-bit little-endian, mono, 16 kHz.")
@click.option("--wait", default=30, type=click.FloatRange(0), metavar="SECONDS", help="For more sound to come; 30.")
@live_options
@speakers_option
@wording_options
@preset_options
@look_options
@backend_options
def command(
    source: str, format_name: str | None, path: Path | None, page: bool, port: int, raw: bool, wait: float, **named: Any
) -> None:
    """Caption a microphone, standard input, a growing file or a stream, as it is spoken.

    Ctrl-C ends it, with the captions complete.
    """
    from wordcue.core.notices import clock
    from wordcue.media.feed import Feed
    from wordcue.pipeline.jobs import Job
    from wordcue.pipeline.listening import Listener

    job, path = Job.among(named), None if str(path) == "-" else path
    feed = Feed(source, raw, job.speech.audio_track, wait)
    if source == "-" and sys.stdin.isatty():
        raise UsageError("Nothing is piped in. Pipe sound to `wordcue listen -`, or use `wordcue listen mic`.")
    with ExitStack() as stack:
        sinks = _sinks(job, source, format_name, path, stack)
        if page:
            from wordcue.hosts.live_page import LivePage

            server = stack.enter_context(LivePage(port, job.caption.load_preset()))
            display.say(f"The page is at {server.address}")
            sinks.append(server.show)
        loading = stack.enter_context(ExitStack())
        listener = Listener(feed, job, job.transcriber(), loading.enter_context(display.progress_bar()))
        word_count = heard_ms = 0
        for number, update in enumerate(listener):
            if not number:
                loading.close()
                _stop_on_signals(listener, stack)
            for notice in update.notices:
                display.say(f"{feed.name}: {notice}")
            for sink in sinks:
                sink(update)
            word_count, heard_ms = word_count + len(update.final), update.heard_ms
    display.say(f"Heard {word_count} word{'s' * (word_count != 1)} in {clock(heard_ms)}.")


def _sinks(job: "Job", source: str, format_name: str | None, path: Path | None, stack: ExitStack) -> list[Sink]:
    from wordcue.pipeline.live_output import LiveFile, LiveWriter
    from wordcue_cli.live_display import Terminal

    if path is None and format_name is not None:
        writer = LiveWriter(format_name.lower())
        click.echo(writer.head, nl=False)
        return [lambda update: click.echo(writer.piece(update), nl=False)]
    sinks: list[Sink] = [stack.enter_context(Terminal()).show]
    if path is not None:
        file = LiveFile(path, format_name, force=job.delivery.force, inputs=[Path(source), *job.inputs])
        sinks.insert(0, file.add)
    return sinks


def _stop_on_signals(listener: "Listener", stack: ExitStack) -> None:
    """The first ends the sound and lets the captions catch up. A second interrupts as usual."""
    usual = signal.default_int_handler
    numbers = [number for number in signal.valid_signals() if signal.getsignal(number) is usual]

    def handle_with(handler: Callable[[int, Any], None]) -> None:
        for number in numbers:
            signal.signal(number, handler)

    def stop(*_: object) -> None:
        handle_with(usual)
        listener.stop()

    handle_with(stop)
    stack.callback(handle_with, usual)
