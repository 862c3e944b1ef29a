"""`wordcue convert`"""

import gc
import time
from pathlib import Path
from typing import Any

import click

from wordcue_cli import display
from wordcue_cli.delivery_options import FILE, delivery_options
from wordcue_cli.look_options import look_options
from wordcue_cli.text_options import encoding_option


@click.command("convert")
@click.argument("subtitles", type=FILE, metavar="SUBTITLES|VIDEO")
@click.option("--track", metavar="N|LANGUAGE", help="Which of the video's subtitle tracks to read.")
@click.option("--shift", default="0", metavar="SECONDS", help="Add this to every time: -2.5, 250ms or 1:00:00.")
@click.option("--from-fps", metavar="RATE", help="The frame rate that they were timed for; stretch them to --fps.")
@click.option("--fps", "--to-fps", metavar="RATE", help="The frame rate of the video, such as 25 or 23.976.")
@click.option("--merge", type=FILE, metavar="FILE", help="A second language, whose lines go beneath the first's.")
@click.option("--merge-track", metavar="N|LANGUAGE", help="Take the second language from this subtitle track.")
@click.option("--media", type=FILE, metavar="FILE", help="The video, for its frame rate, and to burn or embed.")
@click.option("--language", metavar="CODE", help="That of the text. Default: the file's, or from film.fr.srt.")
@click.option("--speakers/--no-speakers", default=True, help="Keep the speakers' names, or leave them out.")
@click.option("--preset", default="default", metavar="NAME|FILE", help="The look of ASS, TTML and --burn.")
@encoding_option
@delivery_options
@look_options
def command(subtitles: Path, media: Path | None, shift: str, **settings: Any) -> None:
    """Turn subtitles into another format, with no model.

    Reads SRT, WebVTT, ASS, TTML, iTT, SCC, STL, LRC, SBV, Avid, FCPXML, and a video's text track.
    """
    gc.disable()  # words and cues hold no cycles
    click.get_current_context().call_on_close(gc.enable)
    from wordcue.pipeline.converting import ConvertOptions, parse_shift, run_convert
    from wordcue.pipeline.delivery import Delivery

    started_s = time.monotonic()
    options = ConvertOptions.among(settings | {"shift_ms": parse_shift(shift)})
    with display.progress_bar() as on_progress:
        done = run_convert(subtitles, options, Delivery.among(settings), media, on_progress)
    display.report(done, time.monotonic() - started_s)
