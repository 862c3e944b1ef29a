"""The options that say what to listen to and how, each passed on as the `SpeechOptions` field of its name."""

from collections.abc import Callable

import click

from wordcue_cli.delivery_options import FILE

LIVE_OPTIONS = (
    click.option("--language", metavar="CODE", help="The spoken language, as a code or a name; by default, detected."),
    click.option("--audio-track", metavar="N[,N]|LANGUAGE", help="From 1; by default, those that belong together."),
    click.option("--glossary", type=FILE, metavar="FILE", help="Names and terms to spell this way, one a line."),
    click.option("--translate", is_flag=True, help="English captions for speech in another language."),
)
OPTIONS = (
    *LIVE_OPTIONS,
    click.option("--script", type=FILE, metavar="FILE", help="Time this text, SRT or VTT instead of transcribing."),
    click.option("--keep-script-lines", is_flag=True, help="Make each line of the script one cue."),
    click.option("--lyrics", type=FILE, metavar="FILE", help="Time these lyrics: every word, and a cue for each line."),
    click.option("--cache/--no-cache", default=True, help="Keep the transcript, and resume interrupted work."),
)


def listening_options(command: Callable[..., None]) -> Callable[..., None]:
    for option in reversed(OPTIONS):
        option(command)
    return command


def live_options(command: Callable[..., None]) -> Callable[..., None]:
    for option in reversed(LIVE_OPTIONS):
        option(command)
    return command
