"""English from Festival's diphone voices, whose phone boundaries are known by construction."""

import re
import subprocess
import tempfile
from collections.abc import Sequence
from pathlib import Path

import soundfile
from anyascii import anyascii

from training.boundary.clips import SILENCE, Clip, Phone, with_phones
from wordcue.model import Word

VOICES = ("kal_diphone", "ked_diphone")
ARPABET = {"pau": SILENCE, "ax": "AH", "axr": "ER"}

# Prints each phone with its end and the id of the token that it came from.
PRELUDE = """
(define (report utt)
  (mapcar
    (lambda (phone)
      (format t "%s %f %s " (item.name phone) (item.feat phone "end")
        (item.feat phone "R:SylStructure.parent.parent.R:Token.parent.id")))
    (utt.relation.items utt 'Segment))
  (format t "\\n"))
(define (analyse utt)
  (Initialize utt) (Text utt) (Token_POS utt) (Token utt) (POS utt) (Phrasify utt) (Word utt) utt)
"""


def pronounce(words: Sequence[str]) -> list[tuple[str, ...]]:
    """Phones for words that no dictionary has, numbers included."""
    lines = _run([f'(report (analyse (Utterance Text "{_plain(word)}")))' for word in words])
    return [tuple(_arpabet(name) for name in line.split()[::3]) for line in lines]


def speak(texts: Sequence[str], voice: str, stretches: Sequence[float]) -> list[Clip]:
    """A clip for each text whose every word was voiced."""
    with tempfile.TemporaryDirectory() as folder:
        commands = [f"(voice_{voice})"]
        for index, (text, stretch) in enumerate(zip(texts, stretches, strict=True)):
            commands += [
                f"(Parameter.set 'Duration_Stretch {stretch})",
                f'(set! utt (utt.synth (Utterance Text "{_plain(text)}")))',
                f'(utt.save.wave utt "{folder}/{index}.wav" \'riff) (report utt)',
            ]
        clips = []
        for index, (text, line) in enumerate(zip(texts, _run(commands), strict=True)):
            audio, _ = soundfile.read(Path(folder, f"{index}.wav"), dtype="float32")
            words, phones = tuple(Word(word, 0, 0) for word in text.split()), _phones(line.split())
            if len({phone.word for phone in phones} - {None}) == len(words):
                clips.append(with_phones(Clip(f"{voice}-{index}", audio, words), phones))
    return clips


def _phones(fields: list[str]) -> list[Phone]:
    tokens = list(dict.fromkeys(token for token in fields[2::3] if token != "0"))
    phones: list[Phone] = []
    for name, end_s, token in zip(fields[::3], fields[1::3], fields[2::3], strict=True):
        start_ms = phones[-1].end_ms if phones else 0.0
        phones.append(
            Phone(_arpabet(name), start_ms, 1000 * float(end_s), None if token == "0" else tokens.index(token))
        )
    return phones


def _arpabet(name: str) -> str:
    return ARPABET.get(name, name.upper())


def _plain(text: str) -> str:
    return re.sub(r'["\\]', "", anyascii(text))


def _run(commands: list[str]) -> list[str]:
    script = "\n".join([PRELUDE, *commands])
    done = subprocess.run(["festival", "--pipe"], input=script, capture_output=True, text=True, check=True)
    return done.stdout.splitlines()
