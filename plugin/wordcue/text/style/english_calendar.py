"""English dates, years and times of day."""

import re

from wordcue.text.style import english_numbers as grammar
from wordcue.text.style.english_numbers import Count
from wordcue.text.style.english_words import COUNTED, DAY_PARTS, MEASURES, MONTHS, TIME_UNITS, is_counted
from wordcue.text.style.phrase import Figure, Phrase

HALVES_PAUSE_MS = 600  # two numbers further apart than this are not halves of one
_ALSO_VERBS = ("march", "may", "august")
_BEFORE_DATE = frozenset(["on", "of", "by", "since", "until", "till", "from", "through", "before", "after", "for"])
_NOT_AFTER_DAY = frozenset(
    ["quarter", "half", "time", "place", "thing", "of", "year", "week", "round", "hundred", "point"]
)
_BEFORE_TIME = frozenset(["at", "until", "till", "before", "after", "since"])
_BEFORE_YEAR = frozenset(["in", "since", "year", "fiscal", *MONTHS])
_CLOCK = re.compile(r"([01]?[0-9])(?:[:.]?([0-5][0-9]))?(?:([ap])\.?m)?")
_DAY = re.compile(r"([0-3]?[0-9])(st|nd|rd|th)?")


def date(phrase: Phrase) -> Figure | None:
    """The day in "March third", "March the third" or "the third of March"."""
    month, earlier = phrase.before(), phrase.before(2)
    follows_month = month.lower() in MONTHS and (month not in _ALSO_VERBS or earlier.lower() in _BEFORE_DATE)
    follows_article = month == "the" and earlier.istitle() and earlier.lower() in MONTHS
    if not follows_month and not follows_article and "of" not in phrase.said[1:3]:
        return None
    day, is_ordinal = _day(phrase)
    if not day or not 1 <= day[0] <= 31 or not (is_ordinal or follows_month):
        return None
    value, stop = day
    text, after = grammar.ordinal_text(value) if is_ordinal else str(value), phrase.at(stop)
    if not follows_month and not follows_article:
        return Figure(text, stop) if after == "of" and phrase.at(stop + 1) in MONTHS else None
    if _is_year_at(phrase, stop):
        return Figure(text, stop, ",", month=follows_month)
    is_other = is_counted(after) or after in _NOT_AFTER_DAY or after in grammar.VALUES
    if is_other or "in" in (earlier.lower(), phrase.before(3).lower() if follows_article else ""):
        return None  # "in May two left"
    return Figure(text, stop, month=follows_month)


def _day(phrase: Phrase) -> tuple[Count | None, bool]:
    if match := _DAY.fullmatch(phrase.at(0)):
        return (int(match[1]), 1), bool(match[2])
    if day := grammar.ordinal(phrase.said):
        return day, True
    return grammar.below_hundred(phrase.said, 0), False


def _is_year_at(phrase: Phrase, start: int) -> bool:
    first = phrase.at(start)
    in_halves = 15 <= grammar.VALUES.get(first, 0) <= 20 and grammar.second_half(phrase.said, start + 1)
    in_full = first == "two" and phrase.at(start + 1) == "thousand"
    return bool(in_halves or in_full or re.fullmatch("(1[0-9]|20)[0-9][0-9]", first))


def time_of_day(phrase: Phrase) -> Figure | None:
    half = ""
    if match := _CLOCK.fullmatch(phrase.at(0)):
        hour, minutes, half = int(match[1]), (int(match[2]), 1) if match[2] else None, match[3]
    else:
        hour, minutes = grammar.VALUES.get(phrase.at(0), 0), grammar.second_half(phrase.said, 1)
    if not 1 <= hour <= 12 or (minutes and minutes[0] > 59):
        return None
    text, stop = (f"{hour}:{minutes[0]:02}", minutes[1]) if minutes else (str(hour), 1)
    after = phrase.at(stop)
    if half:
        return Figure(f"{text} {half}.m.", stop)
    if after in ("am", "pm", "a.m", "p.m") and (after != "am" or phrase.at(stop + 1) != "i"):  # "which one am I"
        return Figure(f"{text} {after[0]}.m.", stop + 1)
    if after in ("a", "p") and phrase.at(stop + 1) == "m":
        return Figure(f"{text} {after}.m.", stop + 2)
    if not minutes or (match and "." not in phrase.at(0)) or is_counted(after) or after in MEASURES or after == "point":
        return None
    is_placed = not DAY_PARTS.isdisjoint(phrase.said[stop : stop + 3])
    is_round = minutes[0] in (15, 30, 45) or (hour >= 10 and not match and minutes[0] != hour + 1)
    is_due = phrase.before().lower() in _BEFORE_TIME
    if match:  # "10.30" may be a price
        return Figure(text, stop) if is_placed or (is_due and is_round) else None
    is_likely = (
        is_placed or is_due or (is_round and phrase.before().lower() not in _BEFORE_YEAR and not phrase.follows_name)
    )
    return Figure(text, stop) if is_likely and phrase.pause_ms(1) < HALVES_PAUSE_MS else None


def year(phrase: Phrase) -> Figure | None:
    said, before = phrase.said, phrase.before().lower()
    century = grammar.VALUES.get(phrase.at(0), 0)
    if 10 <= century <= 20 and phrase.at(1) in grammar.DECADES:
        return Figure(f"{century}{grammar.DECADES[said[1]]:02}s", 2)
    if said[:2] == ["two", "thousands"] and before in ("the", "early", "mid", "late"):
        return Figure("2000s", 2)
    if 10 <= century <= 20 and (rest := grammar.second_half(said, 1)) and phrase.pause_ms(1) < HALVES_PAUSE_MS:
        after = phrase.at(rest[1])
        is_rough = century % 5 == 0 and rest[0] - century in (5, 10) and (century < 20 or after in COUNTED)
        is_series = rest[0] == century + 1 and century < 19
        is_amount = after in TIME_UNITS or after in ("percent", "point", *grammar.SCALES)
        if not is_amount and (before in _BEFORE_YEAR or not (is_rough or is_series)):
            return Figure(f"{century}{rest[0]:02}", rest[1])
    return _year_in_full(phrase, before)


def _year_in_full(phrase: Phrase, before: str) -> Figure | None:
    count = grammar.cardinal(phrase.said)
    if not count or not 1100 <= count[0] < 2100:
        return None
    value, stop = count
    after = phrase.at(stop)
    is_named = value > 2000 and (before == "the" or before in _BEFORE_YEAR or phrase.written(stop).istitle())
    if after in COUNTED or after == "point" or (is_counted(after) and not is_named):
        return None
    is_dated = before in _BEFORE_YEAR and (phrase.at(1) == "hundred" or value == 2000)
    return Figure(str(value), stop) if is_dated or value > 2000 else None
