"""How well and how fast --script times a text.

python -m benchmarks.script accuracy SPEECH_FOLDER     clips with CLIP.txt (a sentence a line) and CLIP.words.tsv
python -m benchmarks.script speed TEXT_FILE            an hour and ten hours of that text's words, shuffled
"""

import argparse
import random
import tempfile
import time
from dataclasses import replace
from pathlib import Path

from benchmarks.scoring import Score
from wordcue import Transcriber
from wordcue.core.model import Transcript, Word
from wordcue.core.track import Cue, Track
from wordcue.timing.edits import apply_edits
from wordcue.timing.script import Script, apply_script, respeller

INVENTED = "The committee will meet again on the first Monday in March."
WORD_MS = 360
WINDOW_WORDS = 80
SENTENCE_WORDS = 14
ALLOWED_MOVE_MS = 20


def measure_accuracy(transcriber: Transcriber, folder: Path) -> None:
    rng, score = random.Random(0), Score()
    timed = total = reported = 0
    moves_ms: list[int] = []
    clips = sorted(folder.glob("*.flac"))
    for clip in clips:
        lines = clip.with_suffix(".txt").read_text("utf-8").splitlines()
        words = with_script(transcriber, clip, lines).words
        rows = [{"text": word.text, "start": word.start_ms / 1000, "end": word.end_ms / 1000} for word in words]
        score.add_times(clip.with_suffix(".words.tsv"), rows)
        total += sum(len(line.split()) for line in lines)
        timed += len(words) if [word.text for word in words] == " ".join(lines).split() else 0

        removed = rng.randrange(len(lines))
        altered = lines[:removed] + lines[removed + 1 :]
        altered.insert(rng.randrange(len(lines)), INVENTED)
        result = with_script(transcriber, clip, altered)
        reported += len(result.notices) == 2 and any(INVENTED in notice for notice in result.notices)
        before, after = (len(" ".join(part).split()) for part in (lines[:removed], lines[removed + 1 :]))
        for index in range(-after, before):
            old, new = words[index], result.words[index]
            assert old.text == new.text, f"{clip}: '{old.text}' became '{new.text}'"
            moves_ms.append(max(abs(old.start_ms - new.start_ms), abs(old.end_ms - new.end_ms)))
    figures = score.figures()
    print(f"true text: {timed} of {total} words timed;", figures["boundary error"], figures["within 50 ms"])
    print(f"one sentence removed and one invented: both reported in {reported} of {len(clips)} clips")
    far = sum(move_ms > ALLOWED_MOVE_MS for move_ms in moves_ms)
    print(f"other words: {far} of {len(moves_ms)} moved over {ALLOWED_MOVE_MS} ms; the most was {max(moves_ms)} ms")


def with_script(transcriber: Transcriber, clip: Path, lines: list[str]) -> Transcript:
    with tempfile.TemporaryDirectory() as folder:
        (script := Path(folder, "script.txt")).write_text("\n".join(lines), "utf-8")
        return transcriber.transcribe(clip, language="en", script=script, cache=False)


def measure_speed(text: Path, hours: int, error_rate: float) -> None:
    """Words are misheard at `error_rate`, and one sentence in 50 is missing from each side."""
    rng, vocabulary = random.Random(0), [word.strip(".,;").lower() for word in text.read_text("utf-8").split()]
    count = hours * 3_600_000 // WORD_MS // SENTENCE_WORDS
    lines = [" ".join(rng.choices(vocabulary, k=SENTENCE_WORDS)).capitalize() + "." for _ in range(count)]
    said = " ".join(line for line in lines if rng.random() > 0.02).split()
    heard = [
        Word(rng.choice(vocabulary) if rng.random() < error_rate else word, index * WORD_MS, (index + 1) * WORD_MS)
        for index, word in enumerate(said)
    ]
    script = Script("script", tuple(line for line in lines if rng.random() > 0.02))
    corrected = [replace(word, text=right) for word, right in zip(heard, said, strict=True)]
    parts = [corrected[start : start + 10] for start in range(0, len(heard), 10)]
    cues = [Cue(part[0].start_ms, part[-1].end_ms, (tuple(part),)) for part in parts]

    def in_windows() -> None:
        respell = respeller(script, "en")
        for start in range(0, len(heard), WINDOW_WORDS):
            respell(heard[start : start + WINDOW_WORDS])

    jobs = {
        "whole script": lambda: apply_script(Transcript(tuple(heard), "en"), script),
        "window by window": in_windows,
        "corrections": lambda: apply_edits(Transcript(tuple(heard), "en"), Track(tuple(cues))),
    }
    for name, job in jobs.items():
        started = time.process_time()
        job()
        print(f"{hours} h, {error_rate:.0%} misheard, {name}: {time.process_time() - started:.2f} s")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("test", choices=["accuracy", "speed"])
    parser.add_argument("path", type=Path)
    parser.add_argument("--backend", default="parakeet")
    parser.add_argument("--model")
    args = parser.parse_args()
    if args.test == "accuracy":
        measure_accuracy(Transcriber(args.backend, args.model), args.path)
    else:
        for hours, error_rate in [(1, 0.05), (1, 0.3), (10, 0.05)]:
            measure_speed(args.path, hours, error_rate)


if __name__ == "__main__":
    main()
