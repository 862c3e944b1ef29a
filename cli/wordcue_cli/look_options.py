"""The options that change a preset's look. Each goes among `overrides`, as the key of `[style]` that it sets."""

import functools
from collections.abc import Callable, Mapping
from pathlib import Path
from typing import Any

import click

from wordcue.captions.style import ENTRANCES, HIGHLIGHTS, POSITIONS


def _colour(context: click.Context, option: click.Parameter, text: str | None) -> str | None:
    if text is None:
        return None
    from wordcue.formats.colours import parse_colour

    if colour := "#00000000" if text.lower() in ("none", "transparent") else parse_colour(text):
        return colour
    raise click.BadParameter(f"'{text}' is not a colour. Write a name such as gold, or RRGGBB, or RRGGBBAA.")


def _colour_option(name: str, what: str) -> Callable[..., Any]:
    spellings = (f"--{name}", f"--{name.replace('colour', 'color')}")
    return click.option(*spellings, name.replace("-", "_"), callback=_colour, metavar="COLOUR", help=what)


def _choice(choices: tuple[str, ...]) -> click.Choice[str]:
    return click.Choice(choices, case_sensitive=False)


OPTIONS = {
    "font": click.option("--font", metavar="NAME|FILE", help="An installed font, or a .ttf or .otf file."),
    "size_percent": click.option(
        "--size", "size_percent", type=float, metavar="PERCENT", help="A line's height, of the picture's shorter side."
    ),
    "colour": _colour_option("colour", "Of the text: a name, RRGGBB or RRGGBBAA."),
    "outline_colour": _colour_option("outline-colour", "Of its outline."),
    "background_colour": _colour_option("background-colour", "Of a panel behind it, or none."),
    "highlight": click.option(
        "--highlight", type=_choice(HIGHLIGHTS), metavar="KIND", help=f"For the spoken word: {', '.join(HIGHLIGHTS)}."
    ),
    "highlight_colour": _colour_option("highlight-colour", "Of the highlight."),
    "position": click.option("--position", type=_choice(POSITIONS), help="Where captions stand."),
    "margin_percent": click.option(
        "--margin", "margin_percent", type=float, metavar="PERCENT", help="From the top or bottom edge."
    ),
    "entrance": click.option("--entrance", type=_choice(ENTRANCES), help="How each cue arrives."),
    "bold": click.option("--bold/--no-bold", default=None, help="Draw bold letters."),
    "italic": click.option("--italic/--no-italic", default=None, help="Draw italics."),
    "capitals": click.option("--capitals/--no-capitals", default=None, help="Draw capitals."),
    "punctuation": click.option("--punctuation/--no-punctuation", default=None, help="Draw full stops and commas."),
    "emphasise": click.option(
        "--emphasise", "--emphasize", "emphasise", metavar="WORDS|FILE", help="Words that stand out, with commas."
    ),
    "emphasis_colour": _colour_option("emphasis-colour", "Of those words."),
}


def look_options(command: Callable[..., None]) -> Callable[..., None]:
    """Passes the command `overrides`. Under `preset_options`, it adds to theirs."""

    @functools.wraps(command)
    def with_look(*args: Any, overrides: Mapping[str, object] = {}, **options: Any) -> None:
        look = {name: value for name in OPTIONS if (value := options.pop(name)) is not None}
        if "emphasise" in look:
            look["emphasise"] = _words(look["emphasise"], options.get("encoding"))
        if "highlight" in look or "highlight_colour" in look:
            look["karaoke"] = True
        command(*args, overrides={**overrides, **look}, **options)

    for option in reversed(OPTIONS.values()):
        option(with_look)
    return with_look


def _words(text: str, encoding: str | None) -> tuple[str, ...]:
    if "," not in text and (text.lower().endswith((".txt", ".csv", ".tsv", ".rtf", ".md")) or "/" in text):
        from wordcue.text.glossary import read_glossary

        return read_glossary(Path(text), encoding)
    return tuple(word.strip() for word in text.split(","))
