"""Failures that a user can act on. Each message is one line: the file, the cause and the way out."""


class WordcueError(Exception):
    """A job failed."""


class UsageError(WordcueError):
    """The request is wrong, whatever the files hold."""


class MissingExtraError(WordcueError):
    """A feature needs packages that the default install leaves out."""

    def __init__(self, feature: str, extra: str) -> None:
        super().__init__(feature, extra)

    def __str__(self) -> str:
        feature, extra = self.args
        return f"{feature} needs the '{extra}' extra. In wordcue's folder, run: pip install \".[{extra}]\""
