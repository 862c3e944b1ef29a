"""The recordings that the detector learns from, joined into one file for each kind, with Silero's ratings.

    python -m training.voice.corpus SHARED PACKAGES BANKS

PACKAGES is a folder into which the Debian packages named in DEBIAN_PACKAGES were unpacked with `dpkg -x`.
"""

import hashlib
import re
import subprocess
import sys
from collections.abc import Iterable, Iterator
from pathlib import Path

import numpy as np

from wordcue.inference.audio import SAMPLE_RATE_HZ, Audio
from wordcue.inference.vad import FRAME_SAMPLES, voice_probabilities
from wordcue.media.audio import read_audio
from wordcue.media.source import Source

DEBIAN_PACKAGES = (
    "asterisk-moh-opsound-g722 fretsonfire-songs-muldjord fretsonfire-songs-sectoid hyperrogue-music "
    "lincity-ng-data megaglest-data scratch singularity-music sonic-pi-samples"
)
MUSIC = re.compile(
    r"/music/(?!hr-savino)|/moh/|/song\.ogg|/Music Loops/(?!Human)|/Instruments/|samples/(loop|guit|tabla)_"
)
EFFECTS = re.compile(r"/sounds/|/water_sounds/|/Sounds/(Animal|Effects|Electronic|Percussion)/|sonic-pi/samples/")
ACTED = re.compile(r"megaglest.*(select|ack)[^/]*$")  # what a game's characters answer
SUFFIXES = (".ogg", ".wav", ".flac", ".mp3", ".g722", ".opus")
MUSIC_S, EFFECT_S = 60, 12  # of each recording


def main(shared: Path, packages: Path, banks: Path) -> None:
    banks.mkdir(parents=True, exist_ok=True)
    found = _recordings(packages)
    music = [path for path in found if MUSIC.search(str(path))]
    effects = [(_read(path, EFFECT_S), path) for path in found if EFFECTS.search(str(path)) and path not in music]
    rated = [(audio, (voice_probabilities(audio) > 0.5).mean(), path) for audio, path in effects if len(audio)]
    acted = [audio for audio, voiced, path in rated if voiced > 0.4 and ACTED.search(str(path))]
    voiceless = [audio for audio, voiced, path in rated if voiced < 0.05 and not ACTED.search(str(path))]
    read_aloud = _all(
        path for name in ("training", "training-accented") for path in _recordings(shared / "speech" / name)
    )

    speech = [*read_aloud, *acted]
    np.save(banks / "speech.npy", np.concatenate([voice_probabilities(audio) for audio in speech]).astype(np.float16))
    _write(banks / "speech.opus", speech)
    _write(banks / "music.opus", _all(music, MUSIC_S))
    _write(banks / "noise.opus", [*_all(_recordings(shared / "sounds/training")), *voiceless])


def _recordings(folder: Path) -> list[Path]:
    paths = (path for path in sorted(folder.rglob("*")) if path.suffix in SUFFIXES and path.is_file())
    return sorted({hashlib.sha256(path.read_bytes()).digest(): path for path in paths}.values())


def _all(paths: Iterable[Path], most_s: int = 60) -> Iterator[Audio]:
    return (_read(path, most_s) for path in paths)


def _read(path: Path, most_s: int) -> Audio:
    """Whole frames, at a level that leaves room for peaks."""
    audio = np.zeros(0, np.float32)
    for chunk in read_audio(Source.of(path)):
        audio = np.concatenate([audio, chunk])
        if len(audio) >= most_s * SAMPLE_RATE_HZ:
            break
    frames = audio[: len(audio) // FRAME_SAMPLES * FRAME_SAMPLES].reshape(-1, FRAME_SAMPLES)
    return frames.ravel() * np.float32(0.15 / (frames.std(axis=1).max(initial=0) + 1e-5))


def _write(path: Path, clips: Iterable[Audio]) -> None:
    """`lowdelay` codes all sound alike. The marks of Opus's mode for speech would give the answer away."""
    source = f"-f f32le -ar {SAMPLE_RATE_HZ} -i -"
    codec = "-c:a libopus -b:a 19k -application lowdelay -compression_level 2"
    audio = np.concatenate(list(clips))
    subprocess.run(["ffmpeg", *f"-v error -y {source} {codec}".split(), path], input=audio.tobytes(), check=True)
    print(f"{path.name}: {len(audio) / SAMPLE_RATE_HZ / 60:.0f} minutes")


if __name__ == "__main__":
    main(*map(Path, sys.argv[1:]))
