"""`wordcue serve`"""

import logging
import os
from dataclasses import replace
from typing import Any

import click

from wordcue.core.errors import UsageError
from wordcue_cli import display
from wordcue_cli.backend_options import backend_options
from wordcue_cli.delivery_options import FILE
from wordcue_cli.preset_options import preset_options
from wordcue_cli.wording_options import wording_options

COUNT = click.IntRange(1)


@click.command("serve", context_settings={"show_default": True})
@click.option("--host", default="127.0.0.1", metavar="ADDRESS", help="Any but loopback needs a key or --no-auth.")
@click.option("--port", default=9000, type=click.IntRange(0, 65535), metavar="N", help="0 takes any free port.")
@click.option("--api-key", envvar="WORDCUE_API_KEY", show_envvar=True, metavar="KEY", help="What clients must send.")
@click.option("--no-auth", is_flag=True, help="Let anyone who can reach the address use the server.")
@click.option("--max-upload", default=1000, type=COUNT, metavar="MB", help="The largest request.")
@click.option("--max-requests", default=32, type=COUNT, metavar="N", help="Requests in hand; more are refused.")
@click.option("--glossary", type=FILE, metavar="FILE", help="Names and terms to spell this way, one a line.")
@wording_options
@preset_options
@backend_options
def command(
    host: str,
    port: int,
    api_key: str | None,
    no_auth: bool,
    max_upload: int,
    max_requests: int,
    **options: Any,
) -> None:
    """Serve OpenAI's transcription API and Bazarr's."""
    from wordcue.hosts import server
    from wordcue.pipeline.jobs import Job

    if api_key is not None and (no_auth or not api_key.strip()):
        raise UsageError("Give either an API key that isn't blank, or --no-auth.")
    # As when a secret wasn't filled in. click takes an empty variable for none at all.
    if api_key is None and not no_auth and "WORDCUE_API_KEY" in os.environ:
        raise UsageError("WORDCUE_API_KEY is empty. Put a key in it, unset it, or pass --no-auth to let in anyone.")
    job = Job.among(options)
    job.check()
    job = replace(job, speech=replace(job.speech, glossary=job.speech.terms()))  # read once
    settings = server.Settings(api_key and api_key.strip(), no_auth, max_upload, max_requests, job)
    with server.listen(host, port, settings) as listener:
        transcriber = job.transcriber()
        with display.progress_bar() as on_progress:
            transcriber.load(on_progress)
        app = server.create_app(transcriber, settings)
        logging.basicConfig(format="%(asctime)s %(message)s")
        logging.getLogger("wordcue.server").setLevel(logging.INFO)
        address, port = listener.getsockname()[:2]
        display.say(f"Listening on http://{f'[{address}]' if ':' in address else address}:{port}. Ctrl+C stops it.")
        try:
            server.run(app, listener)
        except KeyboardInterrupt:
            display.say("Stopped.")
            os._exit(0)  # Python would wait for windows, or a model's download, that no request wants any more
