"""Writing that puts no space between words."""

import re

_THAI_LAO_TIBETAN = "\u0e00-\u0fff"
_BURMESE_KHMER = "\u1000-\u109f\u1780-\u17ff"
_KANA_AND_MARKS = "\u3001-\u30ff\u31f0-\u31ff\uff01-\uff9f"  # with the full-width and half-width forms
_HAN = "\u3400-\u9fff\uf900-\ufaff\U00020000-\U0003ffff"
# The inside of a regular expression's character class.
UNSPACED = _THAI_LAO_TIBETAN + _BURMESE_KHMER + _KANA_AND_MARKS + _HAN
_UNSPACED = re.compile(f"[{UNSPACED}]")


def is_unspaced(character: str) -> bool:
    return _UNSPACED.match(character) is not None


def runs_on(before: str, after: str) -> bool:
    """Whether two pieces of text meet with no space, as at a line break in Chinese, Japanese or Thai."""
    return is_unspaced(before[-1:]) and is_unspaced(after[:1])
