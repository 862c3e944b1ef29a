"""The decoding rules, on a decoder that says what it is told to."""

from functools import partial
from itertools import cycle, islice

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from tests.backends.whisper.text import tokens_of
from wordcue.backends import Hints
from wordcue.backends.whisper.decoding import EncoderPass, loop_start
from wordcue.backends.whisper.network import Step
from wordcue.backends.whisper.recogniser import Recogniser
from wordcue.core.model import join_words

NOISE = np.random.default_rng(0).normal(0, 0.1, 160_000).astype(np.float32)


class Scripted:
    """Each pass of the encoder takes the next list of tokens, and looks at them 40 ms apart."""

    parallel_windows = 1

    def __init__(self, real, *passes, sureness=30.0, no_speech=False):
        self.config, self.vocabulary = real.config, real.vocabulary
        self.passes = [tokens_of(real, each) if isinstance(each, str) else each for each in passes]
        self.sureness, self.no_speech = sureness, no_speech

    def encode(self, mel, frames):
        self.said, self.features = self.passes.pop(0), np.zeros((1500, self.config.width), np.float32)
        return self

    def step(self, tokens, position):
        if position == 0:
            self.prompt_length = len(tokens)
        index = position + len(tokens) - self.prompt_length
        logits = np.zeros((len(tokens), 51_865), np.float32)
        logits[-1, self.said[index] if index < len(self.said) else self.vocabulary.end] = self.sureness
        if position == 0 and self.no_speech:
            logits[0, self.vocabulary.no_speech] = 30
        attention = np.zeros((len(tokens), 1, 1500), np.float32)
        attention[-1, 0, 2 * index : 2 * index + 2] = 0.5
        return Step(logits, attention)


def hear(network, audio=NOISE, **hints):
    return Recogniser(network, None).recognise(audio, Hints(**{"language": "en"} | hints)).words


@given(
    st.lists(st.integers(100, 999), max_size=30, unique=True),
    st.lists(st.integers(0, 99), min_size=1, max_size=40, unique=True),
)
def test_a_loop_is_cut_near_its_start(before, repeated):
    tokens = [*before, *islice(cycle(repeated), 200)]
    cut = next(start for length in range(len(tokens)) if (start := loop_start(tokens[:length])))
    assert cut == len(before) + len(repeated)
    assert loop_start([*before, *repeated, *repeated]) is None


def test_what_people_do_repeat_is_kept(tiny):
    text = "No, no, no, no, no, no. I said it twice. I said it twice."
    assert join_words(hear(Scripted(tiny, f" {text}"))) == text


def test_after_a_loop_the_rest_of_the_audio_is_heard_afresh(tiny):
    words = hear(Scripted(tiny, " We went to" + " the" * 400, " the shops."))
    assert join_words(words) == "We went to the shops."
    assert words[3].start_ms >= words[2].end_ms


def test_text_too_long_for_the_decoder_goes_on_in_another_pass(tiny):
    varied = " ".join(map(str, np.random.default_rng(0).integers(100, size=600)))
    words = hear(Scripted(tiny, f" {varied}", " and more."), np.tile(NOISE, 3))
    assert join_words(words[:-2]) == " ".join(varied.split()[:443])
    assert join_words(words[-2:]) == "and more."


def test_endless_loops_end(tiny):
    network = Scripted(tiny, *[" la" * 400] * 9)
    assert 0 < len(hear(network)) < 9
    assert network.passes


@pytest.mark.parametrize(
    ("sureness", "no_speech", "kept"), [(10, True, False), (30, True, True), (10, False, True), (9, False, False)]
)
def test_doubtful_text_is_dropped_over_no_speech_and_a_mere_guess_anywhere(tiny, sureness, no_speech, kept):
    assert bool(hear(Scripted(tiny, " Thank you.", sureness=sureness, no_speech=no_speech))) == kept


def test_control_tokens_are_never_written(tiny):
    vocabulary = tiny.vocabulary
    draft = EncoderPass(Scripted(tiny, [vocabulary.start, vocabulary.first_time]), NOISE).decode(
        vocabulary.prompt("en")
    )
    assert draft.tokens
    assert max(draft.tokens) < vocabulary.end


def test_a_translation_is_spread_over_its_phrases(tiny):
    time, encode = tiny.vocabulary.first_time, partial(tokens_of, tiny)
    said = [time + 25, *encode(" Good day."), time + 75, time + 200, *encode(" Bye.")]
    words = hear(Scripted(tiny, said), language="de", translate=True)
    assert [(w.text, w.start_ms, w.end_ms) for w in words] == [
        ("Good", 500, 1000),
        ("day.", 1000, 1500),
        ("Bye.", 4000, 10_000),
    ]


@pytest.mark.parametrize(
    ("text", "language"),
    [("Well, it's $43,000 (ish).", "en"), ("「鰻を」食べた。魑魅魍魎です", "ja"), ("वह अच्छे से, चल", "hi")],
)
def test_each_word_owns_the_tokens_that_spell_it(tiny, text, language):
    tokens = tokens_of(tiny, f" {text}")
    words, ranges = tiny.vocabulary.words(tokens, language)
    assert join_words(words) == text
    for word, owned in zip(words, ranges, strict=True):
        spelt = tiny.vocabulary.decode(tokens[owned.start : owned.stop])
        assert [char for char in spelt if char.isalnum()] == [char for char in word.text if char.isalnum()]
