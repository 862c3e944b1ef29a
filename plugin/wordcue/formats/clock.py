"""Clock times as text."""


def timestamp(time_ms: int, decimal_mark: str = ".") -> str:
    seconds, milliseconds = divmod(max(time_ms, 0), 1000)
    return f"{seconds // 3600:02}:{seconds // 60 % 60:02}:{seconds % 60:02}{decimal_mark}{milliseconds:03}"
