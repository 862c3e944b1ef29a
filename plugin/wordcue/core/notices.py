"""What the user must hear about, and times as those messages show them."""

from collections.abc import Iterable
from typing import Self

Span = tuple[int, int]  # from and to, in milliseconds


class Notice(str):
    """One line for the user. It is that line, so it prints and joins as text; a program can go to `spans_ms`."""

    kind: str  # such as "unheard" or "damage"; docs/python.md lists them
    spans_ms: tuple[Span, ...]

    def __new__(cls, message: str, kind: str = "note", spans_ms: Iterable[Span] = ()) -> Self:
        notice = super().__new__(cls, message)
        notice.kind, notice.spans_ms = kind, tuple(spans_ms)
        return notice

    @property
    def message(self) -> str:
        return str(self)


def clock(time_ms: int) -> str:
    """A time as messages show it: 1:02:03.4, or 2:03.4 within the first hour."""
    minutes, tenths = divmod(max(time_ms, 0) // 100, 600)
    hours, minutes = divmod(minutes, 60)
    return (f"{hours}:{minutes:02}" if hours else f"{minutes}") + f":{tenths / 10:04.1f}"


def list_spans(spans_ms: Iterable[Span]) -> str:
    return ", ".join("-".join(dict.fromkeys(map(clock, span))) for span in spans_ms)
