"""The options of every command that reads the user's text files, or counts frames."""

import click


def _encoding(context: click.Context, option: click.Parameter, name: str | None) -> str | None:
    from wordcue.core.files import check_encoding

    check_encoding(name)
    return name


encoding_option = click.option(
    "--encoding", metavar="NAME", callback=_encoding, help="Of text files that aren't Unicode, such as cp1252."
)
fps_option = click.option("--fps", metavar="RATE", help="The frame rate where there is no video, such as 25 or 23.976.")
