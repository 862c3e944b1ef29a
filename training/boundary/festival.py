"""Pronunciations from Festival's text analysis, for the words and numbers that the aligner's dictionary lacks."""

import re
import subprocess
from collections.abc import Sequence

from anyascii import anyascii

from training.boundary.clips import SILENCE

ARPABET = {"pau": SILENCE, "ax": "AH", "axr": "ER"}

PRELUDE = """
(define (pronounce utt)
  (Initialize utt) (Text utt) (Token_POS utt) (Token utt) (POS utt) (Phrasify utt) (Word utt)
  (mapcar (lambda (phone) (format t "%s " (item.name phone))) (utt.relation.items utt 'Segment))
  (format t "\\n"))
"""


def pronounce(words: Sequence[str]) -> list[tuple[str, ...]]:
    plain = (re.sub(r'["\\]', "", anyascii(word)) for word in words)
    script = "\n".join([PRELUDE, *(f'(pronounce (Utterance Text "{word}"))' for word in plain)])
    done = subprocess.run(["festival", "--pipe"], input=script, capture_output=True, text=True, check=True)
    return [tuple(ARPABET.get(name, name.upper()) for name in line.split()) for line in done.stdout.splitlines()]
