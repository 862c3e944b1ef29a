"""The options that say which files to write, for `caption` and `render`."""

import functools
from collections.abc import Callable
from pathlib import Path
from typing import Any

import click

FILE = click.Path(path_type=Path, readable=False)  # the library checks, and says more

OPTIONS = (
    click.option(
        "-f",
        "--format",
        "formats",
        multiple=True,
        metavar="LIST",
        help="srt (default), vtt, ass, json, ttml, itt, fcpxml, premiere, avid, txt, csv, tsv.",
    ),
    click.option(
        "-o", "--output", type=FILE, metavar="FILE", help="One file, in the format of its suffix; - is stdout."
    ),
    click.option("-d", "--dir", "folder", type=FILE, metavar="DIR", help="Write here, not beside the input."),
    click.option("--language-suffix", is_flag=True, help="Name files as Jellyfin and Plex expect: film.en.srt."),
    click.option("--karaoke/--no-karaoke", default=None, help="Highlight each word as it is spoken."),
    click.option("--start-timecode", metavar="TC|file", help="Where the timeline starts, such as 01:00:00:00."),
    click.option("--burn", is_flag=True, help="Write a new video with the captions drawn in."),
    click.option("--embed", is_flag=True, help="Write a new video with a subtitle track."),
    click.option("--force", is_flag=True, help="Replace outputs that exist."),
)
AS_GIVEN = ("output", "folder", "language_suffix", "karaoke", "start_timecode", "burn", "embed", "force")


def delivery_options(command: Callable[..., None]) -> Callable[..., None]:
    """Adds the options, and passes the command a `delivery`."""

    @functools.wraps(command)
    def with_delivery(*args: Any, formats: tuple[str, ...], **options: Any) -> None:
        from wordcue.formats import split_formats
        from wordcue.pipeline.jobs import Delivery

        names = split_formats(",".join(formats))
        delivery = Delivery(names, **{name: options.pop(name) for name in AS_GIVEN})
        command(*args, delivery=delivery, **options)

    for option in reversed(OPTIONS):
        option(with_delivery)
    return with_delivery
