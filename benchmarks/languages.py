"""Language routing with no options: each set's languages, scripts and errors, mixed media, and detection's cost.

    python -m benchmarks.languages SPEECH_FOLDER [PART...]

The parts are sets, passages, intros, scraps and cost. SPEECH_FOLDER holds a folder for each set that is named below.
"""

import random
import tempfile
import time
import wave
from collections import Counter
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any
from unittest.mock import patch

import click
import numpy as np
import regex

from benchmarks.measure import NOT_MEDIA
from benchmarks.scoring import NORMALISERS, Score
from wordcue import Source, Transcriber, Transcript
from wordcue.backends import SAMPLE_RATE_HZ, SAMPLES_PER_MS, Audio
from wordcue.backends.auto import router
from wordcue.backends.auto.acoustic import AcousticModel
from wordcue.backends.auto.evidence import Evidence
from wordcue.backends.whisper import WhisperBackend
from wordcue.core.model import join_words
from wordcue.media.audio import read_audio

SETS = {
    "fleurs-en": "en",
    "svarah-en": "en",
    **{f"fleurs-{code}": code for code in ("de", "es", "fr", "pt")},
    "japanese": "ja",
    "mandarin": "zh",
    "indicvoices-hi": "hi",
}
UNITS = {"en": "english", "ja": "characters", "zh": "characters"}
LETTERS = {"ja": r"\p{Hiragana}\p{Katakana}\p{Han}ー", "zh": r"\p{Han}", "hi": r"\p{Devanagari}"}
OWN_SCRIPT_SHARE = 0.8  # names and initials may be in Latin letters
TALK = "talks/weekly-address-2018-02.mp3"
PAUSE = np.zeros(300 * SAMPLES_PER_MS, np.float32)
PASSAGES, INTRO_S, SCRAPS, SCRAP_S = 4, 20, 150, (0.7, 3.0)

transcriber = Transcriber()


def clips(folder: Path) -> list[Path]:
    return [path for path in sorted(folder.iterdir()) if path.suffix not in NOT_MEDIA]


def audio_of(path: Path) -> Audio:
    return np.concatenate(list(read_audio(Source(path))))


def said_in(clip: Path) -> str:
    return clip.with_suffix(".txt").read_text("utf-8")


def write_wav(path: Path, *parts: Audio) -> None:
    with wave.open(str(path), "wb") as file:
        file.setparams((1, 2, SAMPLE_RATE_HZ, 0, "NONE", ""))
        file.writeframes((np.concatenate(parts).clip(-1, 1) * 32767).astype("<i2").tobytes())


def hear(*parts: Audio) -> Transcript:
    with tempfile.TemporaryDirectory() as folder:
        write_wav(path := Path(folder, "joined.wav"), *parts)
        return transcriber.transcribe(path, cache=False)


def is_in_script(text: str, language: str) -> bool:
    own = regex.findall(rf"(?=\p{{L}})[{LETTERS.get(language, 'A-Za-zÀ-ÿ')}]", text)
    return len(own) >= OWN_SCRIPT_SHARE * max(len(regex.findall(r"\p{L}", text)), 1)


def add(score: Score, said: str, heard: str, language: str) -> None:
    normalise = NORMALISERS[UNITS.get(language, "words")]
    score.add_text(normalise(said), normalise(heard))


@contextmanager
def calls_of(owner: object, name: str) -> Iterator[list[float]]:
    """The CPU seconds that each call took in its own thread."""
    spent_s: list[float] = []
    method = getattr(owner, name)

    def timed(*args: Any, **options: Any) -> Any:
        started_s = time.thread_time()
        try:
            return method(*args, **options)
        finally:
            spent_s.append(time.thread_time() - started_s)

    with patch.object(owner, name, timed):
        yield spent_s


def sets(speech: Path) -> None:
    for name, language in SETS.items():
        score, right, backends = Score(), 0, Counter[str | None]()
        for clip in clips(speech / name):
            heard = transcriber.transcribe(clip, cache=False)
            add(score, said_in(clip), heard.text, language)
            backends[heard.backend] += 1
            if heard.language == language and is_in_script(heard.text, language):
                right += 1
            else:
                click.echo(f"  {clip.name}: {heard.language}, {heard.text}")
        unit = "character" if UNITS.get(language) == "characters" else "word"
        click.echo(
            f"{name}: {right} of {backends.total()} in their language and script, by {dict(backends)}; "
            f"{unit} errors {score.figures()['errors']}"
        )


def passages(speech: Path) -> None:
    """A Japanese clip between two English ones. Each word is scored against the part that it is timed in."""
    english, scores, right = clips(speech / "fleurs-en"), {"en": Score(), "ja": Score()}, 0
    for passage, before, after in zip(clips(speech / "japanese")[:PASSAGES], english[::2], english[1::2], strict=False):
        parts = [np.concatenate([audio_of(clip), PAUSE]) for clip in (before, passage, after)]
        words = hear(*parts).words
        places = np.searchsorted(
            np.cumsum([len(part) // SAMPLES_PER_MS for part in parts]), [w.middle_ms for w in words]
        )
        texts = [join_words(word for word, place in zip(words, places, strict=True) if place == n) for n in range(3)]
        for clip, text, language in zip((before, passage, after), texts, ("en", "ja", "en"), strict=True):
            add(scores[language], said_in(clip), text, language)
        right += all(map(is_in_script, texts, ("en", "ja", "en")))
    click.echo(
        f"Japanese inside English: {right} of {PASSAGES} with each part in its script; "
        f"English word errors {scores['en'].figures()['errors']}, "
        f"Japanese character errors {scores['ja'].figures()['errors']}"
    )


def intros(speech: Path) -> None:
    sounds = [audio_of(clip)[: INTRO_S * SAMPLE_RATE_HZ] for clip in clips(speech / "nonspeech")]
    for name in ("fleurs-en", "fleurs-de"):
        with calls_of(WhisperBackend, "check") as asked:
            heard = [hear(sound, audio_of(clip)) for sound, clip in zip(sounds, clips(speech / name), strict=False)]
        right = sum(each.language == SETS[name] for each in heard)
        click.echo(f"{name} after music or noise: {right} of {len(heard)} right; Whisper asked for {len(asked)} times")


def scraps(speech: Path) -> None:
    """A few seconds of English, cut anywhere and heard alone, is where Parakeet slips into Cyrillic."""
    rng = random.Random(3)
    recordings = [audio_of(clip) for name in ("svarah-en", "timit", "talks") for clip in clips(speech / name)]
    heard = []
    with calls_of(WhisperBackend, "check") as asked:
        for audio in rng.choices(recordings, k=SCRAPS):
            length = int(rng.uniform(*SCRAP_S) * SAMPLE_RATE_HZ)
            heard.append(hear(audio[rng.randrange(max(len(audio) - length, 1)) :][:length]))
    strays = [each.text for each in heard if regex.search(r"[^\p{Latin}\P{L}]", each.text)]
    click.echo(
        f"{SCRAPS} scraps of English: {len(strays)} outside the Latin alphabet {strays}; "
        f"languages {dict(Counter(each.language for each in heard))}; Whisper asked for {len(asked)} times"
    )


def cost(speech: Path) -> None:
    """The two runs differ by less than their noise, so detection is also timed where it happens."""
    for language in (None, "en"):
        with (
            calls_of(Evidence, "__init__") as cuts,
            calls_of(Evidence, "foreignness") as probes,
            calls_of(Evidence, "features") as weighings,
            calls_of(router, "identify") as paths,
            calls_of(AcousticModel, "__call__") as phrases,
        ):
            started_s = time.process_time()
            Transcriber().transcribe(speech / TALK, language=language, cache=False)
            total_s = time.process_time() - started_s
        detecting_s = sum(cuts + probes + weighings + paths)
        click.echo(
            f"language {language}: {total_s:.2f} s of CPU, {detecting_s:.3f} s ({detecting_s / total_s:.2%}) of it "
            f"detecting; {len(cuts)} windows judged, {len(phrases)} phrases listened to"
        )


PARTS: dict[str, Callable[[Path], None]] = {part.__name__: part for part in (cost, sets, passages, intros, scraps)}


@click.command(help=__doc__)
@click.argument("speech", type=click.Path(exists=True, file_okay=False, path_type=Path))
@click.argument("parts", nargs=-1, type=click.Choice(list(PARTS)))
def main(speech: Path, parts: tuple[str, ...]) -> None:
    for name in parts or PARTS:
        PARTS[name](speech)


if __name__ == "__main__":
    main()
