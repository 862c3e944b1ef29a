"""Fits language identification, and reports it on clips and mixes that the fit never heard.

    python -m training.language_id SHARED_FOLDER DEBIAN_SHARE [--measure-only]

DEBIAN_SHARE is a /usr/share with Debian's asterisk-core-sounds-{en,es,fr,it,ru}-g722, fillets-ng-data-{cs,nl},
tuxpaint-stamps-default and ktuberling-data. It takes about four minutes.
"""

import json
from collections import defaultdict
from collections.abc import Iterator
from itertools import chain
from pathlib import Path

import click
import numpy as np

from training.language_id.corpus import KINDS, Example, close_calls, examples
from training.language_id.fitting import fit, right_answers
from wordcue.backends import SAMPLES_PER_MS, Hints, Setup
from wordcue.backends.auto import language_id
from wordcue.backends.auto.acoustic import AcousticModel
from wordcue.backends.auto.evidence import IS_NATIVE, Evidence
from wordcue.backends.auto.second_opinion import RELATIVES, suspected_language
from wordcue.backends.parakeet import ParakeetBackend
from wordcue.backends.whisper.tokens import LANGUAGES
from wordcue.core.model import Word
from wordcue.core.progress import ignore_progress
from wordcue.inference.vad import FRAME_MS
from wordcue.timing.order import in_order

FITTING_ROUNDS, CLOSE_CALL_ROUNDS, MEASURING_ROUNDS = 2, 24, 3

Window = tuple[Example, Evidence, list[Word]]


def heard(windows: Iterator[Example]) -> Iterator[Window]:
    parakeet, ear = ParakeetBackend(Setup(device="cpu")), AcousticModel(ignore_progress)
    for each in windows:
        words = in_order(parakeet.draft(each.audio, Hints()).words, len(each.audio) // SAMPLES_PER_MS)
        yield each, Evidence(each.audio, ear), words


def report(windows: Iterator[Window], weights: language_id.Weights) -> None:
    """The share of each language's time that goes to the right model first, with no word from the rest of the media."""
    right_ms, all_ms = defaultdict[tuple[str, str], int](int), defaultdict[tuple[str, str], int](int)
    for example, evidence, words in windows:
        found = language_id.identify(evidence.features(words), lambda: None, weights)
        is_native = np.zeros(len(example.languages), np.bool_)
        for span, code in language_id.runs_of(evidence.phrases, found):
            is_checked = suspected_language((span, code), evidence, words, lambda: None)
            is_native[span.start_ms // FRAME_MS :] = IS_NATIVE[LANGUAGES.index(code)] and not is_checked
        for code in set(example.languages.tolist()):
            should_be_native = not code or IS_NATIVE[LANGUAGES.index(code)]
            key = "other native" if code not in ("", "en") and should_be_native else code or "music", example.kind
            all_ms[key] += FRAME_MS * int((example.languages == code).sum())
            right_ms[key] += FRAME_MS * int((is_native[example.languages == code] == should_be_native).sum())
    for name in sorted({name for name, _ in all_ms}):
        keys = [(name, kind) for kind in KINDS if (name, kind) in all_ms]
        cells = (f"{key[1]} {right_ms[key] / all_ms[key]:.0%} of {all_ms[key] / 1000:.0f} s" for key in keys)
        click.echo(f"{name}: {', '.join(cells)}")


@click.command(help=__doc__)
@click.argument("shared", type=click.Path(exists=True, file_okay=False, path_type=Path))
@click.argument("debian", type=click.Path(exists=True, file_okay=False, path_type=Path))
@click.option("--measure-only", is_flag=True, help="Keep the weights as they are.")
def main(shared: Path, debian: Path, measure_only: bool) -> None:
    if not measure_only:
        mixes = examples(shared, debian, for_fitting=True, rounds=FITTING_ROUNDS)
        windows = heard(chain(mixes, close_calls(shared, debian, rounds=CLOSE_CALL_ROUNDS)))
        weights = fit(
            [
                (evidence.features(words, listen_to_all=True), right_answers(evidence.phrases, example.languages))
                for example, evidence, words in windows
                if set(example.languages).isdisjoint(RELATIVES.values())  # they have a rule of their own
            ]
        )
        Path(language_id.__file__).with_name(language_id.WEIGHTS_FILE).write_text(json.dumps(weights, indent=2) + "\n")
    report(heard(examples(shared, debian, for_fitting=False, rounds=MEASURING_ROUNDS)), language_id.fitted_weights())


if __name__ == "__main__":
    main()
