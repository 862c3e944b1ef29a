"""English figures: numbers below ten in words, and the rest, with all money and percentages, in digits."""

import re
from collections.abc import Sequence
from itertools import pairwise

from wordcue.text.style import english_numbers as grammar
from wordcue.text.style import english_words as words
from wordcue.text.style.english_calendar import HALVES_PAUSE_MS, date, time_of_day, year
from wordcue.text.style.english_numbers import Number
from wordcue.text.style.phrase import WIDEST_RANGE, Figure, Phrase

CURRENCIES = {"dollar": "$", "dollars": "$", "euro": "€", "euros": "€", "pound": "£", "pounds": "£"}
_STARTERS = frozenset([*grammar.VALUES, *grammar.ORDINALS, "a", "hundred", "point", "oh", "double"])
_AFTER_A = frozenset(["hundred", "dollar", *grammar.SCALES])
_SET_PHRASES = {("twenty", "four", "seven"): "24/7", ("nine", "eleven"): "9/11"}
_SMALL_ORDINAL = re.compile("([1-9])(?:st|nd|rd|th)")
_NORTH_AMERICAN = re.compile("(1?)([2-9]..)(...)(....)")
_LOCAL = re.compile("([2-9]..)(....)")
_BEFORE_ORDINAL = frozenset(["the", "my", "your", "his", "her", "our", "their", "its", "on"])


class EnglishReader:
    def is_number(self, key: str) -> bool:
        return (
            key.removesuffix("'s").partition("-")[0] in _STARTERS or key.lstrip("$€£")[:1].isdigit() or key in _AFTER_A
        )

    def figure(self, phrase: Phrase) -> Figure | None:
        first, second = phrase.at(0), phrase.at(1)
        if first == "a":
            return _after_a(phrase) if second in _AFTER_A else None
        if first == "point" or (first, second) == ("oh", "point"):
            return _bare_decimal(phrase)
        for reading in (_set_phrase, _price, date, time_of_day, _code, year, _ordinal, _quantity):
            if figure := reading(phrase):
                return figure
        return None

    def digits(self, said: Sequence[str]) -> str | None:
        digits, stop = grammar.digit_string(said)
        if stop == len(said) and digits and said[0] not in ("oh", "o"):
            return digits
        found = grammar.number(said) if said[0] != "a" else None
        if found and found.stop == len(said) and not found.scale:
            return f"{found.whole}{found.decimals}"
        rest = grammar.second_half(said, found.stop) if found else None
        return f"{found.whole}{rest[0]:02}" if found and rest and rest[1] == len(said) else None


def _set_phrase(phrase: Phrase) -> Figure | None:
    for said, text in _SET_PHRASES.items():
        if tuple(phrase.said[: len(said)]) == said and phrase.at(len(said)) not in words.COUNTED:
            return Figure(text, len(said))
    shares = [grammar.VALUES.get(phrase.at(place), 0) for place in range(3)]
    if sum(shares) == 100 and shares[0] >= shares[1] >= 10 and not shares[2] and phrase.at(2) not in words.COUNTED:
        return Figure(f"{shares[0]}-{shares[1]}", 2)  # "a sixty forty split"
    is_sight = phrase.said[:2] == ["twenty", "twenty"] and (phrase.at(2) == "vision" or "hindsight" in phrase.nearby())
    return Figure("20/20", 2) if is_sight else None


def _price(phrase: Phrase) -> Figure | None:
    """As in "it costs nine ninety-nine", which may be 9.99 or 999, and so stays in words."""
    verb = phrase.before(2 if phrase.before().lower() in words.BEFORE_PRICE else 1).lower()
    rest = grammar.second_half(phrase.said, 1)
    if verb not in words.PRICING or not rest or not 0 < grammar.VALUES.get(phrase.at(0), 0) < 20:
        return None
    after = phrase.at(rest[1])
    has_unit = words.is_counted(after) or after in words.MEASURES or after == "point"
    return None if has_unit else Figure(None, rest[1])


def _after_a(phrase: Phrase) -> Figure | None:
    if phrase.at(1) == "dollar":
        cents = _cents(phrase, 2)
        return Figure(f"$1.{cents[0]:02}", cents[1]) if cents else None
    found = grammar.number(phrase.said)
    if not found:
        return None
    is_share = phrase.before().lower() == "half" or (
        phrase.before() == "of" and phrase.before(2) in ("quarter", "quarters", "third")
    )
    is_adjective = phrase.at(found.stop) in words.MEASURES  # "a million dollar idea" needs its "a"
    if is_share or is_adjective or phrase.at(found.stop) in ("times", "thanks"):
        return Figure(None, found.stop)
    return _quantity(phrase)


def _bare_decimal(phrase: Phrase) -> Figure | None:
    """As in "up point five percent", but not "at this point five percent are"."""
    has_zero = phrase.at(0) == "oh"
    found = grammar.with_fraction_and_scale(phrase.said, Number(0, int(has_zero)))
    if not found.decimals or (phrase.before().lower() in words.POINTING and not has_zero):
        return None
    after = phrase.at(found.stop)
    is_measured = has_zero or found.scale or after in words.SYMBOLS or after in ("seconds", "inches")
    return _amount(phrase, found) if is_measured else _with_sign(phrase, found)


def _code(phrase: Phrase) -> Figure | None:
    """Digits said one by one: a telephone number, a postcode, a room."""
    digits, stop = grammar.digit_string(phrase.said)
    after = phrase.at(stop)
    if len(digits) < 3 or after in ("hundred", "percent") or after in words.TIME_UNITS:
        return None
    if after == "point" or after in grammar.SCALES:  # "one oh one billion", but "two three four million" is a guess
        return (
            _amount(phrase, grammar.with_fraction_and_scale(phrase.said, Number(int(digits), stop)))
            if "0" in digits
            else None
        )
    nearby = phrase.nearby()
    is_dialled, is_reference = bool(words.TELEPHONE & nearby), bool(words.REFERENCES & nearby)
    is_group = any(side.isdigit() or side.lower() in grammar.DIGITS for side in phrase.neighbours(stop))
    is_counting = {int(b) - int(a) for a, b in pairwise(digits)} in ({1}, {-1})
    if set(phrase.said[:stop]) <= {"oh", "o"} or (is_counting and not (is_dialled or is_reference or is_group)):
        return Figure(None, stop)
    groups = _NORTH_AMERICAN.fullmatch(digits) or (_LOCAL.fullmatch(digits) if is_dialled else None)
    return Figure("-".join(filter(None, groups.groups())) if groups and not is_reference else digits, stop)


def _amount(phrase: Phrase, found: Number) -> Figure:
    return _with_sign(phrase, found) or Figure(_plain(found), found.stop)


def _ordinal(phrase: Phrase) -> Figure | None:
    if match := _SMALL_ORDINAL.fullmatch(phrase.at(0)):
        is_label = phrase.written(1)[:1].isupper() or not phrase.at(1) or phrase.before(2) == "on"  # "5th Avenue"
        return Figure(None if is_label else grammar.SMALL_ORDINALS[int(match[1])], 1)
    if not (count := grammar.ordinal(phrase.said)):
        return None
    value, stop = count
    before, after = phrase.before().lower(), phrase.at(stop)
    if phrase.at(stop - 1) == "second" and stop > 1:
        has_article = before in _BEFORE_ORDINAL or not after or phrase.written(stop).istitle()
        if not has_article or after in words.TIMED:  # "a thirty second delay"
            return None
    is_fraction = stop == 1 and before in ("a", "one") and after in ("of", "")
    return Figure(None if value < 10 or is_fraction else grammar.ordinal_text(value), stop)


def _quantity(phrase: Phrase) -> Figure | None:
    found = _in_halves(phrase) or grammar.number(phrase.said)
    if not found:
        return None
    first, before = phrase.at(0), phrase.before().lower()
    if first == "hundred" and (before in words.VAGUE or before[-1:].isdigit()):
        return Figure(None, found.stop)
    if figure := _with_sign(phrase, found) or _range_start(phrase, found):
        return figure
    is_counting = first == "ten" and found.stop == 1 and "nine" in map(str.lower, phrase.neighbours(1))
    if (first == "hundred" and found.whole in (100, 100_000)) or is_counting:
        return Figure(None, found.stop)
    if (
        phrase.said[:2] == ["one", "point"]
        and before == "at"
        and not found.scale
        and not _is_unit(phrase.at(found.stop))
    ):
        return Figure(None, 2)  # "at one point two men came in"
    is_written = first[0].isdigit()
    if found.whole < 10 and not found.decimals:
        return _small(phrase, found, is_written)
    is_round = found.whole % 100 == 0 and not 1100 <= found.whole <= 2100 and words.is_counted(phrase.at(found.stop))
    if is_written and not found.scale and found.stop == 1 and (not is_round or phrase.follows_name):
        return Figure(phrase.written(0), 1)  # it may be a year or a code, which have no commas
    return Figure(_plain(found), found.stop)


def _in_halves(phrase: Phrase) -> Number | None:
    """As in "four fifty" for 450, but not in "two twenty dollar bills" or "one twenty years ago"."""
    hundreds, rest = grammar.VALUES.get(phrase.at(0), 0), grammar.second_half(phrase.said, 1)
    if not 0 < hundreds < 10 or not rest or phrase.pause_ms(1) >= HALVES_PAUSE_MS or _is_rough(phrase):
        return None
    value, stop = rest
    after = phrase.at(stop)
    is_adjective = after in words.MEASURES or (after and phrase.places[stop] == phrase.places[stop - 1])
    is_year = value in range(19, 30) and grammar.second_half(phrase.said, 2)  # "quarter one twenty twenty"
    if is_adjective or is_year or (after in words.TIME_UNITS and hundreds < 3) or after == "percent":
        return None
    return grammar.with_fraction_and_scale(phrase.said, Number(100 * hundreds + value, stop))


def _is_rough(phrase: Phrase) -> bool:
    """As in "five ten minutes"."""
    return phrase.at(0) in ("five", "eight", "nine") and phrase.at(1) == "ten" and words.is_counted(phrase.at(2))


def _small(phrase: Phrase, found: Number, is_written: bool) -> Figure:
    after = phrase.at(found.stop)
    if after in words.SYMBOLS or _opens_range(phrase, found.stop):
        return Figure(_plain(found), found.stop)
    if not is_written:
        return Figure(phrase.written(0), 1, ",") if _is_rough(phrase) else Figure(None, found.stop)
    sides = [side.lower() for side in (*phrase.neighbours(found.stop), phrase.before(2), phrase.at(found.stop + 1))]
    in_series = any(side[:1].isdigit() or side in words.ARITHMETIC for side in sides[:2])
    in_sum = any(side.isdigit() for side in sides[2:]) and not words.ARITHMETIC.isdisjoint(phrase.nearby())
    has_partner = any(side.isdigit() and (side == "0" or len(side) > 1) for side in sides[2:]) and not words.is_counted(
        after
    )
    is_value = has_partner or (found.whole == 0 and not words.is_counted(after))  # "3 of 12", "0 and 1"
    is_label = phrase.follows_name or (len(after) == 1 and after not in "ai")  # "Windows 7", "4 x"
    if in_series or in_sum or is_value or is_label:
        return Figure(_plain(found), found.stop)
    return Figure(grammar.SMALL[found.whole], 1)


def _opens_range(phrase: Phrase, stop: int) -> bool:
    """As in "two to three percent", where both ends are in digits."""
    other = _range_end(phrase, stop)
    return bool(other and (other.sign or other.decimals or phrase.at(other.stop) in ("percent", "dollars", "euros")))


def _range_end(phrase: Phrase, stop: int) -> Number | None:
    link = phrase.at(stop)
    is_link = link in ("to", "or") or (link == "and" and phrase.before().lower() == "between")
    return grammar.number(phrase.said, stop + 1) if is_link else None


def _range_start(phrase: Phrase, found: Number) -> Figure | None:
    """With what is said only after the range's end: "five or six thousand dollars" starts with $5,000."""
    other = _range_end(phrase, found.stop)
    if not other or phrase.follows_name or phrase.before().lower() == "by":  # "up by five to twenty dollars"
        return None
    shared = {"hundred": 100, "thousand": 1000}.get(phrase.at(other.stop - 1), 1)
    start = found if _is_near(found, other) or found.decimals else found._replace(whole=found.whole * shared)
    end = _with_sign(phrase, other)
    sign = end.text[0] if end and end.text and end.text[0] in CURRENCIES.values() else ""
    return Figure(sign + _plain(start), found.stop) if _is_near(start, other) and (sign or start != found) else None


def _is_near(low: Number, high: Number) -> bool:
    is_lower = (low.whole, low.decimals) < (high.whole, high.decimals)
    return is_lower and high.whole <= WIDEST_RANGE * low.whole and low.scale in ("", high.scale)


def _with_sign(phrase: Phrase, found: Number) -> Figure | None:
    """Money and percentages."""
    stop, after = found.stop, phrase.at(found.stop)
    if found.sign == "%":
        return Figure(phrase.written(0), stop)
    if after == "percent" or phrase.said[stop : stop + 2] == ["per", "cent"]:
        return Figure(f"{_plain(found)}%", stop + 1 + (after == "per"))
    sign = CURRENCIES.get(after, "")
    if sign in ("€", "£") and found.scale and not found.sign:
        return Figure(_plain(found), stop)  # transcribers write "4 million euros"
    if sign == "£" and not found.sign and not _is_sterling(phrase):
        return None
    if not sign and not found.sign:
        return None
    stop += sign == (found.sign or sign) and bool(sign)
    cents = _cents(phrase, stop) if sign and not found.decimals and not found.scale else None
    amount = (found.sign or sign) + _plain(found)
    return Figure(f"{amount}.{cents[0]:02}", cents[1]) if cents else Figure(amount, stop)


def _is_sterling(phrase: Phrase) -> bool:
    nearby = phrase.nearby()
    weighs = words.WEIGHT & nearby or any(a.startswith("pound") and b == "of" for a, b in pairwise(phrase.said))
    return not weighs and not words.MONEY.isdisjoint(nearby)


def _cents(phrase: Phrase, start: int) -> tuple[int, int] | None:
    has_and = phrase.at(start) == "and"
    count = grammar.number(phrase.said, start + has_and)
    if not count or not 0 < count.whole < 100 or count.decimals or count.scale or count.sign:
        return None
    after = phrase.at(count.stop)
    if after in ("cents", "cent", "pence"):
        return count.whole, count.stop + 1
    is_bare = not has_and and count.whole >= 10 and after in ("", "each", "a", "an", "per", "for", "and", "or", "to")
    return (count.whole, count.stop) if is_bare else None


def _plain(found: Number) -> str:
    return f"{found.whole:,}{found.decimals} {found.scale}".rstrip()


def _is_unit(word: str) -> bool:
    return word in words.SYMBOLS or word in ("", "times", "degrees", "meters", "metres", "miles")
