import json
from itertools import pairwise

import numpy as np
import pytest

from wordcue import Source
from wordcue.backends import Setup, load_backend
from wordcue.backends.kyutai.tokens import StreamToken, spell, text_tokens
from wordcue.core.errors import MissingExtraError
from wordcue.media.audio import read_audio
from wordcue.timing.boundaries import load_refiner

PAD, MARKER = 3, 0


class Pieces(dict):
    def id_to_piece(self, number):
        return self[number]

    def decode(self, numbers):
        return "".join(self[number] for number in numbers).replace("▁", " ").strip()


def words_of(stream, lag_ms=0):
    """`stream` has a piece for each frame: "-" is padding and "|" announces a word."""
    pieces = Pieces(enumerate(stream.split(), 10))
    numbers = [{"-": PAD, "|": MARKER}.get(piece, number) for number, piece in pieces.items()]
    return spell(text_tokens(numbers, [0.9] * len(numbers), PAD, lag_ms), pieces)


def test_a_real_token_stream(shared):
    recorded = json.loads((shared / "schemas" / "kyutai-tokens.json").read_text())
    numbers = recorded["tokens"][2:]  # two steps were run before the audio
    # The tokenizer isn't in the file, but in this stream the pieces that follow a marker are those that start a word.
    starts = [number for before, number in pairwise(numbers) if before == MARKER]
    pieces = Pieces(dict.fromkeys(numbers, "") | {263: ".", 262: ","})
    pieces |= {number: "▁" + word.rstrip(".,") for number, word in zip(starts, recorded["words"], strict=True)}
    pieces |= {281: "▁we", 1661: "lcome"}

    words = spell(text_tokens(numbers, [1.0] * len(numbers), PAD, 3500), pieces)

    assert [word.text for word in words] == recorded["words"]
    assert (words[0].start_ms, words[-1].start_ms) == (420, 4820)
    assert all(word.start_ms < word.end_ms <= following.start_ms for word, following in pairwise(words))


def test_a_word_starts_at_its_first_piece_less_the_lag():
    assert [(w.text, w.start_ms) for w in words_of("- - - | ▁Hel lo - | ▁there .", 200)] == [
        ("Hello", 120),
        ("there.", 440),
    ]


def test_a_word_does_not_swallow_the_pause_after_it():
    first, second = words_of("| ▁Wait . " + "- " * 40 + "| ▁Go")
    assert second.start_ms - first.end_ms > 3000


def test_text_before_the_first_marker_is_kept_and_starts_inside_the_audio():
    assert [(word.text, word.start_ms) for word in words_of("Oh - - - - | ▁no", 400)] == [("Oh", 0), ("no", 80)]


def test_fast_words_that_share_a_marker_are_split():
    assert [word.text for word in words_of("| ▁out ▁of ▁ the | ▁way")] == ["out", "of", "the", "way"]


def test_french_punctuation_goes_with_its_word():
    assert [word.text for word in words_of("| ▁« ▁Quoi - ▁? ▁» | ▁Rien")] == ["« Quoi ? »", "Rien"]


def test_a_missing_extra_is_one_line_with_the_command(monkeypatch):
    monkeypatch.setattr("wordcue.backends.kyutai.find_spec", lambda _: None)
    with pytest.raises(MissingExtraError, match=r'^[^\n]*pip install "\.\[kyutai\]"$'):
        load_backend("kyutai", Setup())


def test_word_ends_come_from_the_audio(shared):
    clip = shared / "speech" / "timit" / "dr1-mcpm0"
    rows = [line.split("\t") for line in clip.with_suffix(".words.tsv").read_text().splitlines()]
    rows = [(1000 * float(start), 1000 * float(end), text) for start, end, text in rows if float(end) < 20]
    pieces = Pieces({number: f"▁{text}" for number, (_, _, text) in enumerate(rows, 10)})
    tokens = [StreamToken(number, round(start_ms / 80) * 80) for number, (start_ms, _, _) in enumerate(rows, 10)]
    audio = np.concatenate(list(read_audio(Source(clip.with_suffix(".flac")))))[: 20 * 16_000]

    words = load_refiner().refine(audio, spell(tokens, pieces))

    before_pause = [index for index in range(len(rows) - 1) if rows[index + 1][0] - rows[index][1] > 200]
    assert len(before_pause) >= 4
    assert np.mean([abs(words[index].end_ms - rows[index][1]) for index in before_pause]) < 80
