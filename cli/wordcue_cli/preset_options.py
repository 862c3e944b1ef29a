"""--preset and the common limits, for every command that applies the caption rules."""

import functools
from collections.abc import Callable
from typing import Any

import click

MS_PER_S = 1000

OPTIONS = (
    click.option(
        "--preset",
        default="default",
        metavar="NAME|FILE",
        help="Caption rules and look; `wordcue presets` lists them.",
    ),
    click.option("--max-line-length", type=int, metavar="N", help="Characters in a line; a CJK character counts two."),
    click.option("--max-lines", type=int, metavar="N", help="Lines in a cue."),
    click.option("--max-words", type=int, metavar="N", help="Words in a cue; 0 is no limit."),
    click.option("--max-cps", type=float, metavar="N", help="Reading speed in characters a second; 0 is no limit."),
    click.option("--min-duration", type=click.FloatRange(0, 10), metavar="SECONDS", help="Shortest time on screen."),
    click.option("--max-duration", type=click.FloatRange(0.2, 60), metavar="SECONDS", help="Longest time on screen."),
    click.option("--min-gap-frames", type=int, metavar="N", help="Frames between cues."),
    click.option("--shot-changes/--no-shot-changes", default=None, help="Time cues to the video's cuts."),
)
AS_GIVEN = ("max_line_length", "max_lines", "max_words", "max_cps", "min_gap_frames", "shot_changes")
IN_SECONDS = ("min_duration", "max_duration")


def preset_options(command: Callable[..., None]) -> Callable[..., None]:
    """Adds the options, and passes the command `preset` and `overrides`, as `load_preset` takes them."""

    @functools.wraps(command)
    def with_overrides(*args: Any, **options: Any) -> None:
        overrides = {name: value for name in AS_GIVEN if (value := options.pop(name)) is not None}
        for name in IN_SECONDS:
            if (seconds := options.pop(name)) is not None:
                overrides[f"{name}_ms"] = round(seconds * MS_PER_S) if seconds >= 0 else seconds  # NaN is refused later
        command(*args, overrides=overrides, **options)

    for option in reversed(OPTIONS):
        option(with_overrides)
    return with_overrides
