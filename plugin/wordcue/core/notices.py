"""What the user must hear about, and times as those messages show them."""

from collections.abc import Iterable


def clock(time_ms: int) -> str:
    """A time as messages show it: 1:02:03.4, or 2:03.4 within the first hour."""
    minutes, tenths = divmod(max(time_ms, 0) // 100, 600)
    hours, minutes = divmod(minutes, 60)
    return (f"{hours}:{minutes:02}" if hours else f"{minutes}") + f":{tenths / 10:04.1f}"


def list_spans(spans_ms: Iterable[tuple[int, int]]) -> str:
    return ", ".join("-".join(dict.fromkeys(map(clock, span))) for span in spans_ms)
