"""The logic of forced alignment, on frames that the test makes. tests/test_real_songs.py has the model."""

from dataclasses import replace
from itertools import combinations

import numpy as np
import pytest

from tests.timing.spoken import is_in_order, said, sentences
from wordcue import WordcueError, render
from wordcue.core.model import Origin, Transcript, Word
from wordcue.timing.forced import Alignable
from wordcue.timing.lattice import Block, Chain, place_tokens
from wordcue.timing.lyrics import apply_lyrics
from wordcue.timing.script import Script, apply_script
from wordcue.timing.script_doubts import settle_doubts

FRAME_MS = 80
VERSE, CHORUS = "walking down the road tonight", "ah ah ah we sing again"


class WholeWords:
    """A word is one token, and a frame holds the number of the word that starts in it."""

    source, hears_singing = "test", True

    def __init__(self):
        self.numbers = {}

    def spell(self, text):
        return [self.numbers.setdefault(text.lower().strip(".,"), len(self.numbers) + 1)]

    def score(self, frames, tokens):
        return 0.9 * (frames == tokens), np.where(frames[:, 0], 0.1, 1.0)


def frames_of(words, length_ms):
    scorer, frames = WholeWords(), np.zeros((length_ms // FRAME_MS, 1), np.float32)
    for word in words:
        frames[word.start_ms // FRAME_MS] = scorer.spell(word.text)
    return Alignable(scorer, frames, np.arange(len(frames)) * FRAME_MS, FRAME_MS)


def sing(*lines):
    """Each is a start in seconds, a line, and the seconds that each of its words is held."""
    return [
        Word(text, (ms := round(1000 * (start_s + index * held_s))), ms + 160)
        for start_s, line, held_s in lines
        for index, text in enumerate(line.split())
    ]


def timed(lines, sung, heard=(), length_ms=120_000):
    transcript = Transcript(tuple(heard), "en", length_ms, origin=Origin("key", (1,), "lyrics"))
    result = apply_lyrics(transcript, Script("song.txt", tuple(lines), True), frames_of(sung, length_ms))
    assert result.text == " ".join(lines)
    assert is_in_order(result.words)
    assert all(word.supplied for word in result.words)
    return result


def starts(words):
    return [word.start_ms for word in words]


@pytest.mark.parametrize("seed", range(5))
def test_the_lattice_agrees_with_counting_every_path(seed):
    rng, frames, count = np.random.default_rng(seed), 9, 3
    says, silent, waits = rng.normal(size=(frames, count)), rng.normal(size=frames), -rng.random(count + 1)
    chances = np.zeros((frames, count))
    for path in combinations(range(frames), count):
        rest = [frame for frame in range(frames) if frame not in path]
        total = says[path, range(count)].sum() + (silent[rest] + waits[np.searchsorted(path, rest)]).sum()
        chances[path, range(count)] += np.exp(total)
    chances /= chances.sum(axis=0)
    blocks = [Block(own, range(count + 1)) for own in (range(4), range(4, frames))]
    placing = place_tokens(
        Chain(waits, np.array([0, count]), -1e3, -1e3), blocks, lambda own, _: (says[own], silent[own])
    )
    assert placing.frames[:, 1].tolist() == (chances.cumsum(axis=0) > 0.5).argmax(axis=0).tolist()
    assert placing.scores == pytest.approx((chances * says).sum(axis=0))


def test_choruses_held_notes_and_a_solo_are_timed_though_nothing_was_recognised():
    sung = sing((4, VERSE, 0.4), (8, CHORUS, 0.4), (12, CHORUS, 2.4), (100, CHORUS, 0.16))
    result = timed([VERSE, CHORUS, CHORUS, CHORUS], sung)
    assert starts(result.words) == starts(sung)
    assert not result.notices
    assert result.words[12].end_ms == result.words[13].start_ms
    assert [(cue.kind, cue.text.replace("\n", " ")) for cue in render(result).cues] == [
        ("lyric", line) for line in (VERSE, CHORUS, CHORUS, CHORUS)
    ]


def test_lines_that_are_not_sung_are_kept_and_reported_and_move_no_others():
    sung = sing((4, VERSE, 0.4), (6.4, CHORUS, 0.4))
    result = timed([VERSE, *["nobody sings this line at all"] * 3, CHORUS], sung)
    assert starts([*result.words[:5], *result.words[-6:]]) == pytest.approx(starts(sung), abs=10)
    (notice,) = result.notices
    assert notice.kind == "guessed"
    assert notice.spans_ms == tuple((result.words[n].start_ms, result.words[n + 5].end_ms) for n in (5, 11, 17))


def test_singing_that_the_lyrics_lack_is_reported_and_not_added():
    sung = sing((4, VERSE, 0.4), (20, "this one is not on paper", 0.4), (40, CHORUS, 0.4))
    (notice,) = timed([VERSE, CHORUS], sung, heard=sung).notices
    assert (notice.kind, notice.spans_ms) == ("lyrics", ((20_000, 22_160),))


def test_another_songs_lyrics_are_refused():
    heard = sing((4, " ".join(sentences(3, 1)), 0.4))
    with pytest.raises(WordcueError, match="doesn't match the singing"):
        timed([VERSE, CHORUS], heard, heard)


def test_a_text_far_longer_than_the_band_is_followed():
    lines = sentences(100, 2)
    sung = sing((200, " ".join(lines), 0.16))
    assert starts(timed(lines, sung, sung[::2], length_ms=420_000).words) == starts(sung)


def test_without_frames_the_recognised_words_give_the_times():
    heard = said(f"{VERSE}. Yeah. {CHORUS}.")
    lines = (VERSE, "nobody caught this part", CHORUS)
    result = apply_lyrics(heard, Script("song.txt", lines, True))
    assert result.text == " ".join(lines)
    assert starts(result.words[-6:]) == starts(heard.words[-6:])
    assert [notice.kind for notice in result.notices] == ["guessed"]


TRUE = "The day was long. I work every bit as hard as him. Then we all went home to sleep."


def misheard(confidence):
    true = said(TRUE)
    wrong = [replace(true.words[n], text=text) for n, text in enumerate(["only", "look", "up", "you", "clown."], 7)]
    words = (*true.words[:7], *(replace(word, confidence=confidence) for word in wrong), *true.words[12:])
    return true, replace(true, words=words)


def scripted(heard, audio, text=TRUE):
    script = Script("script.txt", (text,))
    return apply_script(settle_doubts(heard, script, audio), script)


@pytest.mark.parametrize("confidence", [0.4, 0.95])
def test_a_scripts_words_stand_where_the_audio_bears_them_out(confidence):
    true, heard = misheard(confidence)
    result = scripted(heard, frames_of(true.words, true.duration_ms), TRUE.replace("Then", "She sits down. Then"))
    assert result.text == TRUE
    assert starts(result.words) == pytest.approx(starts(true.words), abs=FRAME_MS)
    assert ["She sits down." in notice for notice in result.notices] == [True]


def test_doubtful_words_never_replace_a_scripts_but_sure_ones_do():
    result = scripted(misheard(0.4)[1], None)
    assert result.text == TRUE
    assert [notice.kind for notice in result.notices] == ["guessed"]
    _, sure = misheard(0.95)
    assert "clown" in scripted(sure, frames_of(sure.words, sure.duration_ms)).text
