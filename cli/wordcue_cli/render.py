"""`wordcue render`"""

import gc
import time
from pathlib import Path
from typing import Any

import click

from wordcue_cli import display
from wordcue_cli.delivery_options import FILE, delivery_options
from wordcue_cli.look_options import look_options
from wordcue_cli.preset_options import preset_options
from wordcue_cli.sound_options import sounds_option
from wordcue_cli.speaker_options import SpeakersCommand, speakers_option
from wordcue_cli.text_options import encoding_option, fps_option
from wordcue_cli.wording_options import wording_options


@click.command("render", cls=SpeakersCommand)
@click.argument("words", type=FILE, metavar="WORDS.json|MEDIA")
@click.option("--edits", type=FILE, metavar="FILE", help="Corrected captions: their text, breaks and times are kept.")
@click.option(
    "--media", type=FILE, metavar="FILE", help="The video, for its frame rate and cuts, and to burn or embed."
)
@click.option("--audio-track", metavar="N[,N]|LANGUAGE", help="Whose transcript to take, and what --burn plays.")
@click.option("--glossary", type=FILE, metavar="FILE", help="Names, such as GPT-4, to write as they are here.")
@click.option("--translate", is_flag=True, help="Take the media's translation.")
@speakers_option
@sounds_option
@delivery_options
@fps_option
@encoding_option
@wording_options
@preset_options
@look_options
def command(words: Path, media: Path | None, **settings: Any) -> None:
    """Make new captions from a transcript, with no model.

    Give the transcript's JSON file, or media that was captioned before.
    """
    gc.disable()  # words and cues hold no cycles, and searching them for some takes a tenth of the time
    click.get_current_context().call_on_close(gc.enable)
    from wordcue.pipeline.jobs import Job

    started_s = time.monotonic()
    with display.progress_bar() as on_progress:
        done = Job.among(settings).run_render(words, media, on_progress)
    display.report(done, time.monotonic() - started_s)
