"""A resumed job gets back all of a finished window, and hears again what it can't read."""

from dataclasses import replace

import numpy as np
import pytest

from wordcue.core.model import Word
from wordcue.core.styling import Run, TextStyle
from wordcue.speech.journal import Journal
from wordcue.speech.repair import Passage
from wordcue.speech.speakers.head import Embeddings
from wordcue.speech.windows import FRAME, Window

WINDOW = Window(np.zeros(3, FRAME), 96)
WORD = Word("ça\n", 1, 2, 0.5, True, True, "2", "fr", True, (Run(0, 1, TextStyle(italic=True, colour="#FF0000")),))
VECTORS = np.random.default_rng(0).standard_normal((2, 1, 96)).astype(np.float16)
PASSAGE = Passage((WORD,), ((3, 4),), "en", ("parakeet",), ("Mind.",), Embeddings(*VECTORS))
ANEW = Passage((), (), None, (), ())


@pytest.fixture
def path(tmp_path):
    Journal(tmp_path / "journal", lambda _: PASSAGE).hear(WINDOW)
    return tmp_path / "journal"


def test_every_field_comes_back(path):
    passage = Journal(path, lambda _: ANEW).hear(WINDOW)
    assert replace(passage, embeddings=None) == replace(PASSAGE, embeddings=None)
    assert np.array_equal([passage.embeddings.within, passage.embeddings.across], VECTORS)


@pytest.mark.parametrize("junk", [b"5", b"null", b"[1, 2]", b"{}", b'{"Word": 5}', b'{"array": ""}', b"\xff\0", b""])
def test_junk_costs_only_its_own_line(path, junk):
    line = path.read_bytes()
    path.write_bytes(junk + line + b"\n" + junk)
    assert Journal(path, lambda _: ANEW).hear(WINDOW).words == (WORD,)
    path.write_bytes(line.split()[0] + b" " + junk)
    assert Journal(path, lambda _: ANEW).hear(WINDOW) == ANEW


def test_a_line_cut_off_anywhere_is_heard_again(path):
    line = path.read_bytes()
    for length in range(0, len(line), 7):
        path.write_bytes(line[:length])
        assert Journal(path, lambda _: ANEW).hear(WINDOW) == ANEW
        assert Journal(path, lambda _: PASSAGE).hear(WINDOW) == ANEW
