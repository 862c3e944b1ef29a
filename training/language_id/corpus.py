"""Windows of speech in known languages: alone, in turns, over noise, and as scraps."""

import random
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import partial
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from wordcue.backends import SAMPLE_RATE_HZ, Audio
from wordcue.inference.vad import FRAME_SAMPLES
from wordcue.media.audio import read_audio
from wordcue.media.level import even_out
from wordcue.media.source import Source
from wordcue.speech.windows import speech_windows

TURN_S, SCRAP_S, PAUSE_S, NOISE_DB = (2.5, 11.0), (0.8, 3.0), (0.1, 0.6), (3.0, 18.0)
ASIDE_S, AROUND_S = (1.5, 3.0), (3.0, 6.0)  # a foreign remark, and the English on each side of it
KINDS = ("alone", "turns", "scrap")
NOISY_SHARE = 0.3
FIT, MEASURE = slice(None, None, 2), slice(1, None, 2)  # the clips of a voice that both parts have


@dataclass(frozen=True)
class Voice:
    name: str
    language: str  # "" for music
    clips: Sequence[Callable[[], Audio]]


@dataclass(frozen=True)
class Example:
    kind: str  # one of KINDS, or of the close calls
    voices: tuple[str, ...]
    audio: Audio
    languages: NDArray[np.str_]  # of each of the voice detector's frames


def voices(shared: Path, debian: Path, *, for_fitting: bool) -> list[Voice]:
    """`debian` is a /usr/share that holds the packages with speech. No clip is in both parts."""

    def files(name: str, language: str, folder: Path, pattern: str, part: slice = slice(None)) -> Voice:
        paths = [path for path in sorted(folder.glob(pattern)) if path.suffix not in (".txt", ".tsv", ".md")]
        return Voice(name, language, [partial(audio_of, path) for path in paths[part]])

    def recorded(name: str, language: str, pattern: str = "*", part: slice = slice(None)) -> Voice:
        return files(name, language, shared / "speech" / name, pattern, part)

    def stamps(code: str, part: slice = slice(None)) -> Voice:
        return files(f"tuxpaint-{code}", code, debian / "tuxpaint", f"**/*_desc_{code}.ogg", part)

    def prompts(code: str) -> Voice:
        return files(f"asterisk-{code}", code, debian / "asterisk/sounds", f"{code}_*/[cdv]*-*.g722")

    def game(code: str) -> Voice:
        return files(f"fillets-{code}", code, debian / "games/fillets-ng/sound", f"*/{code}/*-[mv]-*.ogg")

    def toy(code: str, language: str) -> Voice:
        return files(f"ktuberling-{code}", language, debian / "ktuberling/sounds" / code, "*.*")

    if for_fitting:
        english = [recorded("training", "en"), recorded("training-accented", "en"), recorded("meetings", "en", "trn*")]
        return [
            *english * 4,
            *(recorded("nonspeech", "", "music-s*"), prompts("en")),
            *[prompts("ru"), prompts("es"), game("cs"), recorded("fleurs-fr", "fr")] * 2,
            *map(stamps, ("bg", "ro", "fr", "da", "ru")),
            *(stamps("be", FIT), stamps("be", FIT), toy("nn", "no"), toy("gl", "gl")),
            *[recorded("japanese", "ja", part=FIT), recorded("indicvoices-hi", "hi", part=FIT)] * 4,
        ]
    return [
        *(recorded(name, "en") for name in ("librispeech", "timit", "svarah-en", "conversations")),
        *(recorded("songs", "en", "on-*"), recorded("nonspeech", "", "music-j*")),
        *(recorded(f"fleurs-{code}", code) for code in ("de", "es", "pt")),
        *(prompts("it"), prompts("fr"), game("nl"), stamps("el"), stamps("es")),
        *(recorded("japanese", "ja", part=MEASURE), recorded("indicvoices-hi", "hi", part=MEASURE)),
        *(recorded("mandarin", "zh"), stamps("be", MEASURE), stamps("ca")),
    ]


def examples(shared: Path, debian: Path, *, for_fitting: bool, rounds: int) -> Iterator[Example]:
    """Each round has every voice alone, in turns with another, and as a scrap."""
    rng = random.Random(for_fitting)
    cast = voices(shared, debian, for_fitting=for_fitting)
    english = [voice for voice in cast if voice.language == "en"]
    noises = sorted((shared / "sounds" / ("training" if for_fitting else "measuring")).rglob("*.opus"))
    for voice in cast * rounds:
        other = rng.choice(rng.choice([english, cast]))
        pair = rng.sample([voice, other], 2)
        for kind, turns in zip(KINDS, ([voice], [*pair, pair[0]][: rng.choice([2, 3])], [voice]), strict=True):
            parts = [_turn(each, rng.uniform(*(SCRAP_S if kind == "scrap" else TURN_S)), rng) for each in turns]
            audio = np.concatenate(parts)
            if rng.random() < NOISY_SHARE:
                audio = audio + _levelled(np.resize(audio_of(rng.choice(noises)), len(audio)), -rng.uniform(*NOISE_DB))
            yield from _windows(kind, turns, parts, audio)


def close_calls(shared: Path, debian: Path, *, rounds: int) -> Iterator[Example]:
    """For the fit alone. Its plain mixes have too few of these to settle what Parakeet's confidence is worth."""
    rng = random.Random(2)
    cast = {voice.name: voice for voice in voices(shared, debian, for_fitting=True)}
    english = [cast[name] for name in ("training", "training-accented", "meetings")]
    foreign = [cast[name] for name in ("japanese", "indicvoices-hi")]
    for _ in range(rounds):
        first, second = (_turn(rng.choice(english), rng.uniform(*TURN_S), rng) for _ in range(2))
        yield from _windows("crosstalk", english[:1], [first], first + np.resize(second, len(first)))
        around = rng.choice(english)
        aside = [(around, rng.uniform(*AROUND_S)), (rng.choice(foreign), rng.uniform(*ASIDE_S))]
        accents = [[(cast["training-accented"], rng.uniform(*SCRAP_S))] for _ in range(2)]
        for kind, turns in (("aside", [*aside, aside[0]]), *(("scrap", each) for each in accents)):
            parts = [_turn(voice, length_s, rng) for voice, length_s in turns]
            yield from _windows(kind, [voice for voice, _ in turns], parts, np.concatenate(parts))


def _windows(kind: str, turns: Sequence[Voice], parts: Sequence[Audio], audio: Audio) -> Iterator[Example]:
    """`audio` is the `parts` end to end, with whatever is heard over them."""
    spoken = np.repeat([each.language for each in turns], [len(part) for part in parts])[::FRAME_SAMPLES]
    for window in speech_windows(even_out([audio]), 30_000):
        numbers = window.frames["number"].clip(max=len(spoken) - 1)
        yield Example(kind, tuple(each.name for each in turns), window.audio, spoken[numbers])


def audio_of(path: Path) -> Audio:
    return np.concatenate(list(read_audio(Source(path))))


def _turn(voice: Voice, length_s: float, rng: random.Random) -> Audio:
    """Whole clips where they are short enough, and otherwise a piece from anywhere in one."""
    length, parts = int(length_s * SAMPLE_RATE_HZ), list[Audio]()
    while sum(map(len, parts)) < length * 3 / 4:
        clip = rng.choice(voice.clips)()
        if len(clip) > 1.5 * length:
            clip = clip[rng.randrange(len(clip) - length) :][:length]
        parts += [_levelled(clip), np.zeros(int(rng.uniform(*PAUSE_S) * SAMPLE_RATE_HZ), np.float32)]
    return np.concatenate(parts)


def _levelled(audio: Audio, gain_db: float = 0) -> Audio:
    return np.asarray(audio * (0.05 * 10 ** (gain_db / 20) / (audio.std() + 1e-6)), np.float32)
