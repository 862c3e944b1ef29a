"""The options that say how the words are written, each passed on as the `CaptionOptions` field of its name."""

from collections.abc import Callable

import click

from wordcue_cli.delivery_options import FILE

OPTIONS = (
    click.option("--verbatim", is_flag=True, help="Keep hesitations and stutters, and numbers as they were heard."),
    click.option("--replacements", type=FILE, metavar="FILE", help="Lines of: old words => new words"),
    click.option("--mask", type=FILE, metavar="FILE", help="Words to hide, as in d***; one a line."),
)


def wording_options(command: Callable[..., None]) -> Callable[..., None]:
    for option in reversed(OPTIONS):
        option(command)
    return command
