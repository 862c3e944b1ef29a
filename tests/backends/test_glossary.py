import math
from itertools import pairwise

import numpy as np
import pytest
from tokenizers import Tokenizer, decoders, models, pre_tokenizers

from tests.timing.spoken import times
from wordcue import Source
from wordcue.backends import Hints, Setup, load_backend
from wordcue.backends.biasing import favour_terms, swapped
from wordcue.backends.parakeet.biasing import tokenizer_of
from wordcue.core.errors import WordcueError
from wordcue.core.model import join_words
from wordcue.media.audio import read_audio
from wordcue.text.glossary import MAX_TERMS, read_glossary


def read(tmp_path, text, encoding="utf-8"):
    (tmp_path / "terms.txt").write_bytes(text.encode(encoding))
    return read_glossary(tmp_path / "terms.txt")


@pytest.mark.parametrize(
    "text",
    [
        "Siobhán Ng\nC#\nTromsø\n",
        "# Names\r\n\r\n  Siobhán   Ng \r\nC#\r\nTromsø\r\nC#",
        "- Siobhán Ng\n* C#\n3. Tromsø\n---\n",
        "Siobhán Ng, C#; Tromsø",
        '"Siobhán Ng",,\n"C#",,\n"Tromsø",,\n,,\n',
    ],
)
@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_a_list_as_people_type_it(tmp_path, text, encoding):
    assert read(tmp_path, text, encoding) == ("Siobhán Ng", "C#", "Tromsø")


@pytest.mark.parametrize(
    ("text", "cause"),
    [("Ng\n" + "word " * 30, "line 2 is over"), ("\n".join(f"t{n}" for n in range(MAX_TERMS + 1)), "the limit")],
    ids=["prose", "too many"],
)
def test_what_is_no_glossary_is_refused(tmp_path, text, cause):
    with pytest.raises(WordcueError, match=f"terms.txt: .*{cause}"):
        read(tmp_path, text)


def biased(text, terms, loss=1.0, doubt=0.2):
    """`text` from a decoder that writes a byte at a time, and finds any other text less likely by `loss`."""
    alphabet = sorted(pre_tokenizers.ByteLevel.alphabet())
    tokenizer = Tokenizer(models.BPE({char: number for number, char in enumerate(alphabet)}, []))
    tokenizer.pre_tokenizer, tokenizer.decoder = pre_tokenizers.ByteLevel(add_prefix_space=False), decoders.ByteLevel()
    tokens, starts = tokenizer.encode(text).ids, []

    def score(start, stop, trial):
        starts.append(start)
        return 0.0 if list(trial) == tokens[start:stop] else -loss

    log_probs = [-doubt] * len(tokens)
    new_tokens, new_log_probs = swapped(tokens, log_probs, favour_terms(terms, tokenizer, tokens, log_probs, score))
    assert len(new_tokens) == len(new_log_probs)
    assert all(first >= second for first, second in pairwise(starts))
    return tokenizer.decode(new_tokens)


@pytest.mark.parametrize(
    ("heard", "terms", "expected"),
    [
        (" Ask Kovalchik, or Versel.", ["Vercel", "Kowalczyk"], " Ask Kowalczyk, or Vercel."),
        (" It runs on data dog's servers.", ["Datadog"], " It runs on Datadog's servers."),
        (" Atovestatin or atovestatin?", ["atorvastatin"], " Atorvastatin or atorvastatin?"),
        (" Meet Sarah.", ["Sara"], " Meet Sara."),
        ("我们去找张伟明吧。", ["章玮铭"], "我们去找章玮铭吧。"),
    ],
)
def test_a_term_replaces_whole_words_that_resemble_it(heard, terms, expected):
    assert biased(heard, terms) == expected


@pytest.mark.parametrize(
    ("heard", "terms"),
    [
        (" Nothing like it.", ["Kowalczyk", "", "!!"]),
        (" Sara Thomson is here.", ["Sara Thomson", "Thompson"]),
        (" Znam Nowaka.", ["Nowak"]),
        (" We use Yahoo!", ["Yahoo!"]),
        ("", ["Kowalczyk"]),
    ],
)
def test_text_that_is_right_stays_even_if_the_decoder_is_indifferent(heard, terms):
    assert biased(heard, terms, loss=0) == heard


@pytest.mark.parametrize("loss", [30, math.inf])
def test_the_decoder_has_the_last_word(loss):
    assert biased(" Ask Kovalchik.", ["Kowalczyk"], loss) == " Ask Kovalchik."


def test_a_common_word_that_the_decoder_is_sure_of_stays():
    assert biased(" We took the lift.", ["Lyft"], doubt=0.001) == " We took the lift."


def test_pieces_merge_in_the_order_of_their_list():
    tokenizer = tokenizer_of(("bc", "ab", "▁a", "▁", "a", "b", "c"))
    assert tokenizer.encode(" abc").tokens == ["▁a", "bc"]


@pytest.mark.parametrize(("backend", "model"), [("parakeet", None), ("whisper", "openai/whisper-base")])
def test_real_speech_gets_its_names_and_keeps_its_common_words(shared, backend, model):
    # "...which also was printed at Maintz by Peter Schoeffer in the year fourteen sixty-two"
    audio = np.concatenate(list(read_audio(Source(shared / "speech/ljspeech/LJ001-0001-0032.flac"))))
    clip = audio[round(156.5 * 16_000) : round(164.5 * 16_000)]
    recognise = load_backend(backend, Setup(model)).recognise
    plain = recognise(clip, Hints("en")).words
    guided = recognise(clip, Hints("en", ("Peter Schoeffer", "Yeer", "Printd", "Witch"))).words

    assert "Schoeffer" not in join_words(plain)
    assert "by Peter Schoeffer in the year" in join_words(guided)
    assert [new.text for new, old in zip(guided, plain, strict=True) if new.text != old.text] == ["Schoeffer"]
    assert np.abs(np.subtract(times(guided), times(plain))).max() <= 100
