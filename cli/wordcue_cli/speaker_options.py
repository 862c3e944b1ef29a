"""--speakers, whose value is optional, so the word after it may be an input."""

import os
from pathlib import Path

import click

speakers_option = click.option(
    "--speakers",
    is_flag=False,
    flag_value="",
    metavar="[N|NAME,NAME...]",
    help="Label who speaks. Give their number, or their names in order of appearance, if you know them.",
)


class SpeakersCommand(click.Command):
    """Reads `--speakers talk.mp4` as a bare --speakers and an input."""

    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        args = list(args)
        for index, word in enumerate(args[:-1]):
            if word == "--":
                break
            if word == "--speakers" and self._is_input(args[index + 1], args, ctx):
                args[index] = "--speakers="
        return super().parse_args(ctx, args)

    def _is_input(self, word: str, args: list[str], ctx: click.Context) -> bool:
        from wordcue.media.source import MEDIA_SUFFIXES

        if word.startswith("-"):
            return False
        if Path(word).suffix.lower() in {*MEDIA_SUFFIXES, ".json"}:
            return True
        if not os.path.lexists(word):
            return False
        trial = click.Context(self, resilient_parsing=True)
        super().parse_args(trial, list(args))
        has_input = any(trial.params.get(each.name or "") for each in self.params if isinstance(each, click.Argument))
        if not has_input or Path(word).name != word or Path(word).suffix:
            return True
        if word.isdecimal():
            return False
        ctx.fail(
            f"'{word}' could be a speaker or an input. Write --speakers={word} for a name, or ./{word} for an input."
        )
