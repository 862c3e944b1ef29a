"""How captions look: the `[style]` table of a preset."""

import re
from dataclasses import dataclass

HIGHLIGHTS = ("sweep", "colour", "box", "pop", "underline", "glow", "reveal", "brighten")
POSITIONS = ("bottom", "middle", "top")
ENTRANCES = ("none", "fade", "pop", "rise")
_CHOICES = {
    "highlight": HIGHLIGHTS,
    "position": POSITIONS,
    "entrance": ENTRANCES,
    "background_shape": ("block", "lines"),
    "sing_along": ("lyrics", "always", "never"),
}
_COLOURS = ("colour", "outline_colour", "background_colour", "highlight_colour", "emphasis_colour")
_SWITCHES = ("bold", "italic", "capitals", "punctuation")
_RANGES = {
    "size_percent": (1, 30),
    "outline_percent": (0, 30),
    "shadow_percent": (0, 30),
    "margin_percent": (0, 45),
    "corner_percent": (0, 50),
}


@dataclass(frozen=True, slots=True)
class Style:
    """Sizes are relative, so that one style suits every picture. Colours are #RRGGBB or #RRGGBBAA."""

    font: str = "Arial"
    bold: bool = False
    size_percent: float = 6.5  # a line's height, of the picture's shorter side
    colour: str = "#FFFFFF"
    outline_colour: str = "#000000"
    outline_percent: float = 6.0  # of a line's height
    shadow_percent: float = 2.0  # of a line's height
    background_colour: str = "#00000000"  # a panel behind the text
    highlight: str = "sweep"
    highlight_colour: str = "#FFD60A"
    position: str = "bottom"
    margin_percent: float = 6.0  # from the top or bottom edge, of the picture's height
    speaker_colours: tuple[str, ...] = ()  # in order of appearance, where there are several speakers
    font_file: str = ""  # holds `font`, where that isn't installed
    italic: bool = False
    capitals: bool = False
    punctuation: bool = True  # false drops full stops, commas and the like from the ends of words
    entrance: str = "none"
    emphasise: tuple[str, ...] = ()  # words and phrases, in any letter case
    emphasis_colour: str = "#3DFF6E"
    background_shape: str = "block"  # one panel, or one around each line
    corner_percent: float = 0.0  # the panel's radius, of a line's height
    sing_along: str = "lyrics"  # which cues get the next line and a count-in

    def __post_init__(self) -> None:
        # A font's name goes into ASS fields, CSS and XML, where these characters would end it.
        if not isinstance(self.font, str) or not re.fullmatch(r"\w[\w .+-]{0,99}", self.font):
            raise ValueError(f'font must be the name of one family, such as "Noto Sans", not {self.font!r}')
        if not isinstance(self.font_file, str):
            raise ValueError(f"font_file must be a file's name, not {self.font_file!r}")
        for name in _SWITCHES:
            if not isinstance(value := getattr(self, name), bool):
                raise ValueError(f"{name} must be true or false, not {value!r}")
        for name, what in (("speaker_colours", "colours"), ("emphasise", "words")):
            value = getattr(self, name)
            if not isinstance(value, list | tuple) or not all(isinstance(each, str) for each in value):
                raise ValueError(f"{name} must be a list of {what}, not {value!r}")
            object.__setattr__(self, name, tuple(value))
        self._check_ranges()

    def _check_ranges(self) -> None:
        colours = [(name, getattr(self, name)) for name in _COLOURS]
        for name, value in colours + [("each of speaker_colours", colour) for colour in self.speaker_colours]:
            if not isinstance(value, str) or not re.fullmatch(r"#([0-9a-fA-F]{2}){3,4}", value):
                raise ValueError(f'{name} must be "#RRGGBB" or "#RRGGBBAA", not {value!r}')
        for name, (low, high) in _RANGES.items():
            value = getattr(self, name)
            if type(value) not in (int, float) or not low <= value <= high:
                raise ValueError(f"{name} must be a number from {low} to {high}, not {value!r}")
        for name, choices in _CHOICES.items():
            value = getattr(self, name)
            if str(value).lower() not in choices:
                raise ValueError(f"{name} must be one of {', '.join(choices)}, not {value!r}")
            object.__setattr__(self, name, value.lower())

    @property
    def has_background(self) -> bool:
        return rgba(self.background_colour)[3] > 0


def rgba(colour: str) -> tuple[int, int, int, int]:
    """Red, green, blue and opacity, each from 0 to 255."""
    red, green, blue, opacity = bytes.fromhex(colour[1:].ljust(8, "F"))
    return red, green, blue, opacity
