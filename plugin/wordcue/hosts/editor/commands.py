"""What the page asks for, as JSON, turned into edits."""

from collections.abc import Callable
from typing import TYPE_CHECKING, Any, TypeVar, get_args

from wordcue.core.errors import UsageError
from wordcue.core.track import Horizontal, Vertical
from wordcue.formats.json_fields import MAX_TIME_S
from wordcue.hosts.editor.edits import cues, people, text, times
from wordcue.hosts.editor.edits.draft import Draft, ink
from wordcue.hosts.editor.edits.retyping import tidied
from wordcue.hosts.editor.history import History

if TYPE_CHECKING:
    import regex

Value = TypeVar("Value")


class ConflictError(UsageError):
    """The cue is no longer as the page last saw it."""


class Fields:
    """A request's arguments, each checked as it is taken."""

    def __init__(self, data: object) -> None:
        if not isinstance(data, dict):
            raise UsageError("The request is not a JSON object. Reload the page.")
        self._data: dict[str, Any] = data

    def maybe(self, name: str, kind: type[Value]) -> Value | None:
        return None if self._data.get(name) is None else self.get(name, kind)

    def get(self, name: str, kind: type[Value]) -> Value:
        value = self._data.get(name)
        if not isinstance(value, kind):
            raise UsageError(f"The request lacks '{name}'. Reload the page.")
        return value

    def one_of(self, name: str, choices: object) -> Any:
        if (value := self.get(name, str)) not in get_args(choices):
            raise UsageError(f"'{value:.40}' is no choice for '{name}'. Reload the page.")
        return value

    @property
    def time_ms(self) -> int:
        if (time_ms := self.get("time", int)) >= 999 * MAX_TIME_S:
            raise UsageError("That time is too late for any recording.")
        return max(time_ms, 0)

    @property
    def selection(self) -> tuple[int, int]:
        """The page sends the text before it and in it, as its own offsets count UTF-16 units."""
        first = ink(self.get("before", str))
        return first, first + ink(self.get("selected", str))

    @property
    def pattern(self) -> "regex.Pattern[str]":
        switches = {"match_case": bool(self.maybe("matchCase", bool)), "whole_words": bool(self.maybe("whole", bool))}
        return text.pattern_for(self.get("find", str), **switches)


ON_CUE: dict[str, Callable[[Draft, int, Fields], Draft]] = {
    "split": lambda draft, index, given: cues.split(draft, index, given.selection[0]),
    "merge": lambda draft, index, given: cues.merge(draft, index),
    "delete": lambda draft, index, given: cues.delete(draft, index),
    "moveBack": lambda draft, index, given: cues.move_back(draft, index, given.selection[1]),
    "moveOn": lambda draft, index, given: cues.move_on(draft, index, given.selection[0]),
    "start": lambda draft, index, given: times.set_start(draft, index, given.time_ms),
    "end": lambda draft, index, given: times.set_end(draft, index, given.time_ms),
    "shift": lambda draft, index, given: times.shift(draft, index, given.time_ms),
    "wordStart": lambda draft, index, given: times.set_word_edge(
        draft, index, given.get("word", int), given.time_ms, is_end=False
    ),
    "wordEnd": lambda draft, index, given: times.set_word_edge(
        draft, index, given.get("word", int), given.time_ms, is_end=True
    ),
    "italic": lambda draft, index, given: text.toggle(draft, index, *given.selection, "italic"),
    "emphasis": lambda draft, index, given: text.toggle(draft, index, *given.selection, "emphasis"),
    "place": lambda draft, index, given: text.place(
        draft, index, given.one_of("vertical", Vertical), given.one_of("horizontal", Horizontal)
    ),
    "confirm": lambda draft, index, given: text.confirm(draft, index, *given.selection),
    "assign": lambda draft, index, given: people.assign(draft, index, *given.selection, given.maybe("speaker", str)),
    "replace": lambda draft, index, given: text.replace_one(
        draft, index, len(given.get("before", str)), given.pattern, given.get("text", str)
    ),
}
ON_ALL: dict[str, Callable[[Draft, Fields], Draft]] = {
    "insert": lambda draft, given: cues.insert(draft, given.time_ms),
    "fix": lambda draft, given: cues.fixed(draft),
    "replaceAll": lambda draft, given: text.replace_all(draft, given.pattern, given.get("text", str)),
    "rename": lambda draft, given: people.rename(draft, given.get("speaker", str), given.get("name", str)),
    "mergeSpeakers": lambda draft, given: people.merge_speakers(
        draft, given.get("speaker", str), given.get("into", str)
    ),
    "showNames": lambda draft, given: people.show_names(draft, given.get("on", bool)),
}


def run(history: History, given: Fields) -> int | None:
    """Returns the index of the first cue that changed."""
    name = given.get("do", str)
    if name in ("undo", "redo"):
        return history.undo() if name == "undo" else history.redo()
    if name == "type":
        return _type(history, given)
    if name in ON_CUE:
        return history.commit(ON_CUE[name](history.draft, _index(history, given, given.get("was", str)), given))
    if name in ON_ALL:
        return history.commit(ON_ALL[name](history.draft, given))
    raise UsageError(f"There is no edit '{name:.40}'. Reload the page.")


def _type(history: History, given: Fields) -> int | None:
    """Text that is sent twice, because its answer was lost, does no harm."""
    typed = given.get("text", str)
    index = _index(history, given, given.get("was", str), given.maybe("sent", str) or typed, typed)
    burst = given.maybe("burst", str) and (given.get("burst", str), index)
    cue = text.retype(history.before(burst), index, typed).cues[index]
    return history.commit(history.draft.changed({index: [cue]}), burst)


def _index(history: History, given: Fields, *texts: str) -> int:
    """By its key, or by its start for text that was typed before wordcue was started again."""
    name = "start" if given.maybe("key", int) is None else "key"
    value, known = given.get(name, int), {*texts, *map(tidied, texts)}
    for index, row in enumerate(history.rows.rows):
        if row[name] == value and row["text"] in known:
            return index
    raise ConflictError("That cue was changed elsewhere. Look at it again.")
