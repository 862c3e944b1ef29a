"""The grammar of English number words: cardinals, ordinals, decimals and strings of digits."""

import re
from collections.abc import Sequence
from typing import NamedTuple

SMALL = ["zero", "one", "two", "three", "four", "five", "six", "seven", "eight", "nine"]
_TEENS = "ten eleven twelve thirteen fourteen fifteen sixteen seventeen eighteen nineteen"
_TENS = "twenty thirty forty fifty sixty seventy eighty ninety"
SMALL_ORDINALS = ["", "first", "second", "third", "fourth", "fifth", "sixth", "seventh", "eighth", "ninth"]

VALUES = {word: value for value, word in enumerate([*SMALL, *_TEENS.split()])}
VALUES |= {word: 10 * value for value, word in enumerate(_TENS.split(), 2)}
DIGITS = {word: str(value) for value, word in enumerate(SMALL)} | {"oh": "0", "o": "0"}
SCALES = {"thousand": 10**3, "million": 10**6, "billion": 10**9, "trillion": 10**12}
ORDINALS = {word: value for value, word in enumerate(SMALL_ORDINALS) if word} | {"twelfth": 12}
ORDINALS |= {re.sub("y$", "ie", word) + "th": value for word, value in VALUES.items() if value >= 10 and value != 12}
DECADES = {word[:-1] + "ies": VALUES[word] for word in _TENS.split()} | {"hundreds": 0, "tens": 10}
WRITTEN = re.compile(r"([$€£]?)([1-9][0-9]{0,2}(?:,[0-9]{3}){1,5}|[1-9][0-9]{0,14}|0)(\.[0-9]+)?(%?)")

Count = tuple[int, int]  # a value, and the place after its words


class Number(NamedTuple):
    whole: int
    stop: int  # the place after its words
    decimals: str = ""  # with the point
    scale: str = ""  # "million" and above stay words
    sign: str = ""  # a currency or %, if the model wrote one


def _at(said: Sequence[str], index: int) -> str:
    return said[index] if index < len(said) else ""


def below_hundred(said: Sequence[str], start: int) -> Count | None:
    value = VALUES.get(_at(said, start))
    if value is None:
        return None
    ones = VALUES.get(_at(said, start + 1), 0)
    return (value + ones, start + 2) if value >= 20 and 0 < ones < 10 else (value, start + 1)


def _hundreds(said: Sequence[str], start: int) -> Count | None:
    first = _at(said, start)
    count = (1, start + (first == "a")) if start == 0 and first in ("a", "hundred") else below_hundred(said, start)
    if not count or _at(said, count[1]) != "hundred":
        return count
    value, stop = 100 * count[0], count[1] + 1
    rest = below_hundred(said, stop + (_at(said, stop) == "and"))
    if rest and rest[0] and _at(said, rest[1]) != "hundred":  # not "two hundred and three hundred"
        return value + rest[0], rest[1]
    return value, stop


def cardinal(said: Sequence[str], start: int = 0) -> Count | None:
    total, stop, limit = 0, start, 10**15
    while group := _hundreds(said, stop + (stop > start and _at(said, stop) == "and")):
        scale = SCALES.get(_at(said, group[1]), 1)
        if stop > start and (
            not group[0] or group[0] * scale >= limit or (_at(said, group[1]) == "percent" and limit > 1000)
        ):
            break
        total, stop, limit = total + group[0] * scale, group[1] + (scale > 1), scale
        if scale == 1:
            break
    return (total, stop) if stop > start else None


def ordinal(said: Sequence[str], start: int = 0) -> Count | None:
    """Up to "nine hundred and ninety-ninth". "Hundredth" and "thousandth" are as often fractions."""
    if first := ORDINALS.get(_at(said, start)):
        return first, start + 1
    if not (count := cardinal(said, start)):
        return None
    value, stop = count
    stop += value % 100 == 0 and _at(said, stop) == "and"
    last = ORDINALS.get(_at(said, stop), 0)
    room = (
        0 if not 20 <= value < 1000 else 100 if value % 100 == 0 else 10 if value % 10 == 0 and value % 100 > 10 else 0
    )
    return (value + last, stop + 1) if 0 < last < room else None


def ordinal_text(value: int) -> str:
    ending = "th" if value % 100 in (11, 12, 13) else {1: "st", 2: "nd", 3: "rd"}.get(value % 10, "th")
    return f"{value}{ending}"


def digit_string(said: Sequence[str], start: int = 0) -> tuple[str, int]:
    """Digits said one by one, with "double" and "triple", and the place after them."""
    digits, stop = "", start
    while True:
        times = {"double": 2, "triple": 3}.get(_at(said, stop), 1)
        word = _at(said, stop + (times > 1))
        digit = DIGITS.get(word) or (word if word in DIGITS.values() else None)
        if digit is None:
            return digits, stop
        digits, stop = digits + digit * times, stop + 1 + (times > 1)
        if digits in ("8", "18") and _at(said, stop) == "hundred" and len(digit_string(said, stop + 1)[0]) >= 7:
            digits, stop = digits + "00", stop + 1  # a toll-free number


def second_half(said: Sequence[str], start: int) -> Count | None:
    """The last two digits of a year, a time or a number said in halves: "oh five", "eighty four"."""
    if _at(said, start) in ("oh", "o") and 0 < VALUES.get(_at(said, start + 1), 0) < 10:
        return VALUES[said[start + 1]], start + 2
    count = below_hundred(said, start)
    return count if count and count[0] >= 10 and _at(said, count[1]) != "hundred" else None


def number(said: Sequence[str], start: int = 0) -> Number | None:
    """A quantity in words, in digits or in both, as in "2.5 million"."""
    if match := WRITTEN.fullmatch(_at(said, start)):
        found = Number(int(match[2].replace(",", "")), start + 1, match[3] or "", sign=match[1] or match[4])
        return with_fraction_and_scale(said, found)
    if not (count := cardinal(said, start)):
        return None
    whole, stop = count
    scale = SCALES.get(said[stop - 1], 1)
    if scale > 1000 and whole < 1000 * scale and whole % scale == 0:
        return Number(whole // scale, stop, scale=said[stop - 1])
    return with_fraction_and_scale(said, Number(whole, stop))


def with_fraction_and_scale(said: Sequence[str], found: Number) -> Number:
    whole, stop, decimals, _, sign = found
    if sign == "%":
        return found
    while _at(said, stop) == "point":  # more than once in a version: 1.2.3
        digits, after = digit_string(said, stop + 1)
        if not digits and (count := below_hundred(said, stop + 1)):
            digits, after = str(count[0]), count[1]
        if not digits:
            break
        decimals, stop = f"{decimals}.{digits}", after
    counted = _at(said, stop + 3) in (*SCALES, "percent")
    if not decimals and counted and list(said[stop : stop + 3]) == ["and", "a", "half"]:
        decimals, stop = ".5", stop + 3
    scale = _at(said, stop)
    if scale == "thousand" and not decimals and whole < 1000:
        return Number(1000 * whole, stop + 1, sign=sign)
    if scale in SCALES:
        return Number(whole, stop + 1, decimals, scale, sign)
    return Number(whole, stop, decimals, "", sign)
