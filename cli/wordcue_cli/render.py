"""`wordcue render`"""

import gc
import time
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from wordcue_cli import display
from wordcue_cli.delivery_options import FILE, delivery_options
from wordcue_cli.preset_options import preset_options

if TYPE_CHECKING:
    from wordcue.pipeline.jobs import Delivery


@click.command("render")
@click.argument("words", type=FILE, metavar="WORDS.json|MEDIA")
@click.option("--edits", type=FILE, metavar="FILE", help="Corrected captions: their text, breaks and times are kept.")
@click.option(
    "--media", type=FILE, metavar="FILE", help="The video, for its frame rate and cuts, and to burn or embed."
)
@click.option("--audio-track", metavar="N|LANGUAGE", help="The track that a burned video plays first.")
@delivery_options
@preset_options
def command(words: Path, media: Path | None, audio_track: str | None, delivery: "Delivery", **settings: Any) -> None:
    """Make new captions from a transcript, with no model.

    Give the transcript's JSON file, or media that was captioned before.
    """
    gc.disable()  # words and cues hold no cycles, and searching them for some takes a tenth of the time
    click.get_current_context().call_on_close(gc.enable)
    from wordcue.pipeline.api import is_transcript_file, render

    started_s = time.monotonic()
    media = media or (None if is_transcript_file(words) else words)
    with display.progress_bar() as on_progress:
        captions = render(words, media=media, on_progress=on_progress, **settings)
        delivery.check(words, media, captions.transcript.language)
        done = delivery.deliver(captions, words, media, on_progress, audio_track)
    display.report(done, time.monotonic() - started_s)
