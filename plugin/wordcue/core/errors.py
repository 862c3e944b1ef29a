"""Failures that a user can act on. Each message is one line: the file, the cause and the way out."""

from pathlib import PurePath


class WordcueError(Exception):
    """A job failed."""


class UsageError(WordcueError):
    """The request is wrong, whatever the files hold."""


class MediaError(WordcueError):
    """The fault lies in one media file, so a job on another may well succeed."""

    def __init__(self, path: PurePath, cause: str) -> None:
        super().__init__(path, cause)
        self.path, self.cause = path, cause

    def __str__(self) -> str:
        return f"{self.path}: {self.cause}"


class TooLongError(MediaError):
    """The media plays for longer than its `Source` allows."""


class MissingExtraError(WordcueError):
    """A feature needs packages that the default install leaves out."""

    def __init__(self, feature: str, extra: str) -> None:
        super().__init__(feature, extra)

    def __str__(self) -> str:
        feature, extra = self.args
        return f"{feature} needs the '{extra}' extra. In wordcue's folder, run: pip install \".[{extra}]\""
