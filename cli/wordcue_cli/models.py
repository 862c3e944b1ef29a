"""`wordcue models`"""

import click

from wordcue.core.errors import WordcueError
from wordcue.core.files import MEGABYTE
from wordcue_cli import display


@click.group("models", invoke_without_command=True)
@click.pass_context
def command(context: click.Context) -> None:
    """List, fetch and remove models; clear the transcript cache."""
    if context.invoked_subcommand is None:
        context.invoke(list_models)


@command.command("list")
def list_models() -> None:
    """The models that are ready for use offline."""
    from wordcue.inference.store import store_folder, stored_models

    models = stored_models()
    for stored in models:
        click.echo(f"{stored.model}\t{stored.backend}\t{stored.size_bytes // MEGABYTE} MB")
    display.say(f"{len(models)} in {store_folder()}. `wordcue models fetch` gets the default ones.")


@command.command()
@click.argument("model", required=False)
@click.option("--backend", default="auto", metavar="NAME", help="Fetch this backend's default model.")
def fetch(model: str | None, backend: str) -> None:
    """Check the stored models, and download and prepare MODEL now, or else what English needs."""
    from wordcue.inference.store import discard_damaged
    from wordcue.pipeline.transcriber import Transcriber

    for damaged in discard_damaged():
        display.say(f"{damaged}: its prepared copy was damaged, and has been removed.")
    with display.progress_bar() as on_progress:
        Transcriber(backend, model, "cpu").load(on_progress)
    display.say("Ready for use offline.")


@command.command()
@click.argument("model")
@click.option("--checkpoint", is_flag=True, help="Remove the download too, which other programs may share.")
def remove(model: str, checkpoint: bool) -> None:
    """Remove the prepared copy of MODEL."""
    from wordcue.inference.store import remove_checkpoint, remove_prepared

    freed_bytes = remove_prepared(model) + (remove_checkpoint(model) if checkpoint else 0)
    if not freed_bytes:
        raise WordcueError(f"{model}: isn't stored. `wordcue models` lists those that are.")
    display.say(f"Removed {model}, and freed {freed_bytes // MEGABYTE} MB.")


@command.command("clear-cache")
def clear_cache() -> None:
    """Forget every cached transcript and unfinished job."""
    from wordcue.pipeline import cache

    display.say(f"Removed {cache.clear_cache()} files from {cache.cache_folder()}.")
