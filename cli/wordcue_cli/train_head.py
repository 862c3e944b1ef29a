"""`wordcue train-head`"""

from pathlib import Path

import click

from wordcue_cli import display
from wordcue_cli.text_options import encoding_option


@click.command("train-head")
@click.argument("folder", type=click.Path(path_type=Path))
@click.option("--model", required=True, metavar="NAME|DIR", help="The Whisper checkpoint that the head is for.")
@click.option("-o", "--output", default="head.safetensors", show_default=True, type=click.Path(path_type=Path))
@click.option("--language", metavar="CODE", help="What is spoken. Detected if left out.")
@click.option(
    "--epochs", type=click.IntRange(1, 1000), help="Passes over the speech; chosen by its length if left out."
)
@click.option("--device", default="auto", metavar="NAME", help="Where the encoder runs.")
@click.option("--force", is_flag=True, help="Replace the output if it exists.")
@encoding_option
def command(
    folder: Path,
    model: str,
    output: Path,
    language: str | None,
    epochs: int | None,
    device: str,
    force: bool,
    encoding: str | None,
) -> None:
    """Fit a word-timing head for a Whisper model.

    FOLDER holds recordings. Beside talk.wav may lie talk.txt with its words, or talk.json with its word times.
    The model itself transcribes the others.
    """
    from wordcue.backends import Setup
    from wordcue.pipeline.head_training import train_head

    with display.progress_bar() as on_progress:
        setup = Setup(model, device.lower(), on_progress=on_progress)
        train_head(folder, output, setup, language=language, epochs=epochs, force=force, encoding=encoding)
    display.say(f"Wrote {output}. Use it with: --backend whisper --model {model} --head {output}")
