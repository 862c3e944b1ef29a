"""What a glossary mends and what it breaks.

python -m benchmarks.glossary names WORK_FOLDER            synthetic sentences with rare names, and sound-alikes
python -m benchmarks.glossary unrelated SPEECH_FOLDER      200 terms that are never said
"""

import argparse
import re
import tomllib
import wave
from dataclasses import dataclass
from pathlib import Path

from benchmarks.scoring import NORMALISERS, Score, plain
from wordcue import Transcriber

CASES = Path(__file__).with_name("glossary_cases.toml")
VOICES = ("john", "ljspeech")
SENTENCES_PER_FILE = 6
UNRELATED_TERMS = 200
AUDIO_SUFFIXES = (".flac", ".mp3", ".opus", ".wav")


@dataclass(frozen=True)
class Case:
    term: str
    written: str
    said: str
    is_trap: bool


def read_cases(split: str) -> list[Case]:
    table = tomllib.loads(CASES.read_text("utf-8"))[split]
    cases = [Case(term, sentence, sentence, True) for term, sentence in table["traps"]]
    for index, entry in enumerate(table["terms"].split(",")):
        term, _, said = entry.strip().partition("=")
        sentence = table["sentences"][index % len(table["sentences"])]
        cases.append(Case(term, sentence.format(term), sentence.format(said or term), False))
    return cases


def speak(groups: dict[Path, list[Case]]) -> None:
    from huggingface_hub import hf_hub_download
    from piper import PiperVoice

    for number, name in enumerate(VOICES):
        model = f"en/en_US/{name}/medium/en_US-{name}-medium.onnx"
        voice = PiperVoice.load(*(hf_hub_download("rhasspy/piper-voices", file) for file in (model, f"{model}.json")))
        for path in list(groups)[number :: len(VOICES)]:
            with wave.open(str(path), "wb") as file:
                file.setparams((1, 2, voice.config.sample_rate, 0, "NONE", ""))
                for chunk in voice.synthesize(" ".join(case.said for case in groups[path])):
                    file.writeframes(chunk.audio_int16_bytes + bytes(2 * (voice.config.sample_rate // 4)))


def count(term: str, text: str) -> int:
    """A term in lower case may open a sentence with a capital."""
    return len(re.findall(rf"\b{re.escape(term)}\b", text, re.IGNORECASE if term.islower() else 0))


def measure_names(transcriber: Transcriber, folder: Path, split: str) -> None:
    cases = read_cases(split)
    starts = range(0, len(cases), SENTENCES_PER_FILE)
    groups = {folder / f"{split}-{start:03}.wav": cases[start : start + SENTENCES_PER_FILE] for start in starts}
    if not all(path.exists() for path in groups):
        folder.mkdir(parents=True, exist_ok=True)
        speak(groups)
    terms = [case.term for case in cases]
    misspelt, mended, spoilt = [], [], []
    scores = Score(), Score()
    for path, group in groups.items():
        written = " ".join(case.written for case in group)
        before, after = texts = [transcribe(transcriber, path, glossary) for glossary in ([], terms)]
        for score, text in zip(scores, texts, strict=True):
            score.add_text(plain(written), plain(text))
        wrong = [case.term for case in group if not case.is_trap and not count(case.term, before)]
        misspelt += wrong
        mended += [term for term in wrong if count(term, after)]
        spoilt += [term for term in terms if count(term, after) > max(count(term, before), count(term, written))]
    print(f"mended {len(mended)} of {len(misspelt)} misspelt names ({len(mended) / len(misspelt):.0%})")
    print(f"terms written where they were not said, with {sum(case.is_trap for case in cases)} traps: {spoilt}")
    print("word errors without and with:", *(score.figures()["errors"] for score in scores))


def measure_unrelated(transcriber: Transcriber, folder: Path) -> None:
    clips = sorted(path for path in folder.iterdir() if path.suffix in AUDIO_SUFFIXES)
    references = [" ".join(clip.with_suffix(".txt").read_text("utf-8").split()) for clip in clips]
    cases = sorted(read_cases("test") + read_cases("tuning"), key=lambda case: not case.is_trap)
    terms = [case.term for case in cases if not count(case.term.lower(), " ".join(references))][:UNRELATED_TERMS]
    for glossary in ([], terms):
        score = Score()
        for clip, reference in zip(clips, references, strict=True):
            score.add_text(*map(NORMALISERS["english"], (reference, transcribe(transcriber, clip, glossary))))
        print(f"word errors with {len(glossary)} terms: {score.figures()['errors']}")


def transcribe(transcriber: Transcriber, path: Path, glossary: list[str]) -> str:
    return transcriber.transcribe(path, language="en", glossary=glossary, cache=False).text


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("test", choices=["names", "unrelated"])
    parser.add_argument("folder", type=Path)
    parser.add_argument("--backend", default="parakeet")
    parser.add_argument("--model")
    parser.add_argument("--split", choices=["test", "tuning"], default="test")
    args = parser.parse_args()
    transcriber = Transcriber(args.backend, args.model)
    if args.test == "names":
        measure_names(transcriber, args.folder, args.split)
    else:
        measure_unrelated(transcriber, args.folder)


if __name__ == "__main__":
    main()
