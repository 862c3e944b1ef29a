"""Live captions on standard output: settled cues as lines and, on a terminal, the words still to settle below them."""

from dataclasses import replace
from typing import Self

from rich.console import Console
from rich.live import Live
from rich.text import Text

from wordcue.captions.speakers import with_labels
from wordcue.core.track import Cue
from wordcue.pipeline.listening import Update


class Terminal:
    def __init__(self) -> None:
        self._console = Console(highlight=False)
        self._live = Live(console=self._console, auto_refresh=False, transient=True)
        self._last: tuple[Cue, ...] = ()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._live.stop()

    def show(self, update: Update) -> None:
        settled = (*self._last, *update.settled.cues)
        cues = with_labels(replace(update.settled.track, cues=(*settled, *update.open_cues))).cues
        for cue in cues[len(self._last) : len(settled)]:
            self._console.print(Text(cue.text), soft_wrap=True)
        self._last = settled[-1:]
        if self._console.is_terminal:
            unsure_ms = update.provisional[0].start_ms if update.provisional else update.heard_ms + 1
            words = [word for cue in cues[len(settled) :] for word in cue.words]
            parts = [(w.text if w.joined else f" {w.text}", "dim" if w.end_ms > unsure_ms else "") for w in words]
            self._live.start()
            self._live.update(Text.assemble(*parts), refresh=True)
