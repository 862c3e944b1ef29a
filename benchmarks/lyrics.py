"""How well and how fast --lyrics times songs.

python -m benchmarks.lyrics songs OUT SONG... [--music FILE... --music-db 0]
    writes OUT/SONG.json for score-lyrics; each SONG has a SONG.txt beside it
python -m benchmarks.lyrics length SONG
    aligns that song's frames and lyrics, repeated up to a concert's length
"""

import argparse
import time
import tracemalloc
from pathlib import Path

import numpy as np

import wordcue
from wordcue.backends import Hints, Setup
from wordcue.backends.parakeet import ParakeetBackend
from wordcue.formats.lyric_sheets import read_lyrics
from wordcue.media.audio import read_audio
from wordcue.speech.tape import Tape
from wordcue.speech.windows import speech_windows
from wordcue.timing.forced import Alignable


def samples(path: Path) -> np.ndarray:
    return np.concatenate(list(read_audio(wordcue.Source(path))))


def time_songs(songs: list[Path], out: Path, music: list[Path], music_db: float, model: wordcue.Transcriber) -> None:
    """The music is looped under the song, `music_db` above the level of the song's whole mix."""
    out.mkdir(parents=True, exist_ok=True)
    tunes = [tune / tune.std() for tune in map(samples, music)]
    for song in songs:
        audio = samples(song)
        if tunes:
            audio = (audio + np.resize(np.concatenate(tunes), len(audio)) * audio.std() * 10 ** (music_db / 20)) / 2
        transcript = model.transcribe(audio, lyrics=song.with_suffix(".txt"))
        (out / f"{song.stem}.json").write_text(wordcue.render(transcript).text("json"), "utf-8")
        print(song.stem, *transcript.notices, sep="\n  ", flush=True)


def measure_length(song: Path) -> None:
    backend, words = ParakeetBackend(Setup()), read_lyrics(song.with_suffix(".txt")).words(None)
    tape = Tape(backend.scorer(words, Hints()))
    for window in speech_windows([samples(song)], backend.max_window_ms, all_sound=True):
        tape.add(window, backend.recognise(window.audio, Hints(forced=True)).evidence)
    once = tape.alignable()
    song_ms = int(once.times_ms[-1]) + once.frame_ms
    starts_ms = [found.start_ms for found in once.find(words, None, (0, song_ms)) if found]
    for count in (4, 40):
        times_ms = np.concatenate([once.times_ms + number * song_ms for number in range(count)])
        concert = Alignable(once.scorer, np.tile(once.frames, (count, 1)), times_ms, once.frame_ms)
        tracemalloc.start()
        started = time.process_time()
        found = concert.find(words * count, None, (0, song_ms * count))
        seconds, peak_mb = time.process_time() - started, tracemalloc.get_traced_memory()[1] / 1e6
        tracemalloc.stop()
        same = sum(bool(each and each.start_ms % song_ms in starts_ms) for each in found)
        print(f"{song_ms * count / 60_000:.0f} min: {seconds:.1f} s, {peak_mb:.0f} MB; {same} of {len(found)} as alone")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("test", choices=["songs", "length"])
    parser.add_argument("paths", type=Path, nargs="+")
    parser.add_argument("--music", type=Path, nargs="+", default=[])
    parser.add_argument("--music-db", type=float, default=0)
    parser.add_argument("--backend", default="auto")
    parser.add_argument("--model")
    args = parser.parse_args()
    if args.test == "songs":
        model = wordcue.Transcriber(args.backend, args.model)
        time_songs(args.paths[1:], args.paths[0], args.music, args.music_db, model)
    else:
        measure_length(args.paths[0])


if __name__ == "__main__":
    main()
