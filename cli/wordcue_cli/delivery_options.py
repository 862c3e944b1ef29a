"""The options that say which files to write, for `caption` and `render`."""

from collections.abc import Callable
from pathlib import Path

import click

FILE = click.Path(path_type=Path, readable=False)  # the library checks, and says more


def _formats(context: click.Context, option: click.Parameter, lists: tuple[str, ...]) -> tuple[str, ...]:
    from wordcue.formats import split_formats

    return split_formats(",".join(lists))


OPTIONS = (
    click.option(
        "-f",
        "--format",
        "formats",
        multiple=True,
        callback=_formats,
        metavar="LIST",
        help="srt (default), vtt, ass, json, ttml, itt, scc, stl, lrc, sbv, "
        "fcpxml, premiere, avid, txt, md, docx, rttm, csv, tsv.",
    ),
    click.option(
        "-o", "--output", type=FILE, metavar="FILE", help="One file, in the format of its suffix; - is stdout."
    ),
    click.option("-d", "--dir", "folder", type=FILE, metavar="DIR", help="Write here, not beside the input."),
    click.option("--language-suffix", is_flag=True, help="Name files as Jellyfin and Plex expect: film.en.srt."),
    click.option("--karaoke/--no-karaoke", default=None, help="Highlight each word as it is spoken."),
    click.option("--start-timecode", metavar="TC|file", help="Where the timeline starts, such as 01:00:00:00."),
    click.option("--timestamps", is_flag=True, help="Give each paragraph of txt, md or docx its time."),
    click.option("--burn", is_flag=True, help="Write a new video with the captions drawn in."),
    click.option("--embed", is_flag=True, help="Write a new video with a subtitle track."),
    click.option("--overlay", is_flag=True, help="Write the captions alone, as a transparent .mov, or .webm with -o."),
    click.option("--background", type=FILE, metavar="FILE", help="A picture or video to burn onto, as for a song."),
    click.option("--preview", is_flag=True, help="Write only a picture of one captioned frame."),
    click.option("--preview-at", metavar="TIME", help="Preview this moment, such as 12.5 or 1:02."),
    click.option("--preview-looks", is_flag=True, help="Preview every built-in look, on one sheet."),
    click.option("--force", is_flag=True, help="Replace outputs that exist."),
)


def delivery_options(command: Callable[..., None]) -> Callable[..., None]:
    """Adds the options, each passed on under the name of its `Delivery` field."""
    for option in reversed(OPTIONS):
        option(command)
    return command
