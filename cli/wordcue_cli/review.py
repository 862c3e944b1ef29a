"""`wordcue review`"""

import contextlib
import gc
import sys
import threading
import time
from pathlib import Path
from typing import Any

import click
from click.core import ParameterSource

from wordcue_cli import display
from wordcue_cli.backend_options import backend_options
from wordcue_cli.delivery_options import FILE
from wordcue_cli.listening_options import listening_options
from wordcue_cli.look_options import look_options
from wordcue_cli.preset_options import preset_options
from wordcue_cli.sound_options import sounds_option
from wordcue_cli.speaker_options import SpeakersCommand, speakers_option
from wordcue_cli.text_options import encoding_option, fps_option
from wordcue_cli.wording_options import wording_options


@click.command("review", cls=SpeakersCommand)
@click.argument("media", type=FILE, required=False)
@click.option("--edits", type=FILE, metavar="FILE", help="Open this subtitle file, from any program.")
@click.option("--transcript", type=FILE, metavar="FILE", help="A transcript's JSON; by default, the cached one.")
@click.option("--browser/--no-browser", default=True, help="Open the editor's address, or only print it.")
@click.option("--port", type=click.IntRange(0, 65535), metavar="N", help="By default 8437, or any that is free.")
@listening_options
@speakers_option
@sounds_option
@fps_option
@encoding_option
@wording_options
@preset_options
@look_options
@backend_options
def command(media: Path | None, transcript: Path | None, browser: bool, port: int | None, **settings: Any) -> None:
    """Edit captions in the browser.

    It opens your earlier edits, or else the media's transcript, and makes one if there is none. Without MEDIA, it
    opens a page on which to choose. Each edit is saved at once, in NAME.edits.json, which `wordcue render` takes.
    """
    # A film is a great many words with no cycles, and a keystroke must not wait for threads that are decoding.
    gc.set_threshold(100_000)
    sys.setswitchinterval(0.0005)
    import webbrowser

    from wordcue.hosts.editor import Editor, Request
    from wordcue.hosts.editor.start_page import kind_of
    from wordcue.pipeline.jobs import Job, is_transcript_file

    if media and not settings["edits"] and kind_of(media.name) == "subtitles":
        media, settings["edits"] = None, media
    elif media and not transcript and is_transcript_file(media):
        media, transcript = None, media
    names_preset = click.get_current_context().get_parameter_source("preset") is not ParameterSource.DEFAULT
    with Editor(Request(Job.among(settings), media, transcript, names_preset), port) as editor:
        click.echo(editor.address)
        display.say("The editor is at that address, for this computer alone. Ctrl-C stops it.")
        if browser:  # some browsers don't return until they are closed
            threading.Thread(target=webbrowser.open, args=(editor.one_time_address(),), daemon=True).start()
        with contextlib.suppress(KeyboardInterrupt):
            if failure := editor.failure():
                display.say(f"wordcue: {failure}")
            while True:
                time.sleep(3600)
