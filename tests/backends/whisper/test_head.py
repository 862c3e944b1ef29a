import json
from dataclasses import replace

import numpy as np
import pytest

from wordcue.backends import Hints, Setup
from wordcue.backends.whisper import WhisperBackend, head_files
from wordcue.backends.whisper.head import Alphabet
from wordcue.backends.whisper.head_files import SHIPPED_FOLDER, read_head, write_head
from wordcue.backends.whisper.timing import MISFIT_NOTICE, HeadScores, sharpen
from wordcue.core.errors import UsageError, WordcueError
from wordcue.core.model import Word
from wordcue.timing.boundaries import Refiner

BASE_HEAD = SHIPPED_FOLDER / "whisper-base.safetensors"
SYMBOLS = ["<blank>", "<space>", "क", "म", "ल", "\u093c"]


@pytest.fixture
def published(tmp_path):
    """A head in the published Hindi format, which reads symbol n from feature n."""
    torch = pytest.importorskip("torch")
    state = {"weight": 9 * torch.eye(len(SYMBOLS)), "bias": torch.zeros(len(SYMBOLS))}
    torch.save({"vocab_size": len(SYMBOLS), "state_dict": state}, tmp_path / "head.pt")
    (tmp_path / "vocab.json").write_text(json.dumps({symbol: index for index, symbol in enumerate(SYMBOLS)}))
    return tmp_path / "head.pt", tmp_path / "vocab.json"


def features_of(frames):
    return np.eye(len(SYMBOLS), dtype=np.float32)[[int(symbol) for symbol in frames]]


def test_the_published_format_is_aligned_and_calibrated_and_then_refined(published, monkeypatch):
    calibrated = []
    monkeypatch.setattr(Refiner, "refine", lambda _, audio, words: calibrated.extend(words) or ("refined",))
    frames = "0" * 10 + "20304" + "0" * 10 + "1" + "0" * 9 + "302" + "0" * 12
    scores = HeadScores(read_head(*published), features_of(frames))
    heard = sharpen([Word("कमल,", 0, 500), Word("मक", 500, 1000)], np.zeros(16_000, np.float32), scores)
    # Starts are 38.9 ms before the first letter's frame, and ends 103 ms after the start of the last one's.
    assert [(word.start_ms, word.end_ms) for word in calibrated] == [(161, 383), (661, 843)]
    assert (heard.words, heard.notices) == (("refined",), ())


def test_a_head_that_hears_other_letters_is_passed_over_with_a_notice(published, speech):
    words = [Word("कल", 500 * index, 500 * index + 500) for index in range(12)]
    heard = sharpen(words, speech[:96_000], HeadScores(read_head(*published), features_of("3" * 300)))
    assert heard.words == sharpen(words, speech[:96_000], None).words
    assert heard.notices == (MISFIT_NOTICE,)


def test_every_word_is_spelt():
    hindi, latin = Alphabet(SYMBOLS), Alphabet(["<blank>", "<space>", "a", "d", "e"], romanised=True)
    assert hindi.spell("\u0958") == hindi.spell("क\u093c") == [2, 5]
    assert hindi.spell("OK") == [hindi.wildcard] * 2
    assert len(hindi.spell("$43")) > 3
    assert hindi.spell("♪") == [hindi.wildcard]
    assert latin.spell("Да!") == latin.spell("dá") == [3, 2]


def test_shipped_heads_are_small_and_record_their_encoders():
    heads = {path: read_head(path) for path in SHIPPED_FOLDER.glob("*.safetensors")}
    assert {head.model for head in heads.values()} == {
        f"openai/whisper-{size}" for size in ("base", "small", "large-v3-turbo")
    }
    assert len({head.fingerprint for head in heads.values()}) == 3
    assert all(path.stat().st_size < 1_000_000 for path in heads)


def test_a_head_for_another_encoder_is_refused(published, tmp_path):
    write_head(replace(read_head(BASE_HEAD), fingerprint="other", model="my-tune"), tmp_path / "tuned", force=False)
    with pytest.raises(UsageError, match="trained on my-tune, and doesn't fit openai/whisper-base"):
        WhisperBackend(Setup("openai/whisper-base", "cpu", {"head": str(tmp_path / "tuned")})).check(Hints())
    with pytest.raises(UsageError, match="trained on a model 6 wide"):
        WhisperBackend(
            Setup("openai/whisper-tiny", "cpu", {"head": str(published[0]), "vocab": str(published[1])})
        ).check(Hints())


def test_a_newer_format_is_refused(tmp_path, monkeypatch):
    with monkeypatch.context() as patch:
        patch.setattr(head_files, "FORMAT_VERSION", 2)
        write_head(read_head(BASE_HEAD), tmp_path / "head", force=False)
    with pytest.raises(WordcueError, match="newer wordcue"):
        read_head(tmp_path / "head")


@pytest.mark.parametrize(
    ("vocab", "message"),
    [("[]", "not a JSON object"), ('{"a": 0}', "not a JSON object"), ('{"<blank>": 0, "<space>": 1}', "has 2 symbols")],
)
def test_a_wrong_vocab_is_named(published, vocab, message):
    published[1].write_text(vocab)
    with pytest.raises(WordcueError, match=rf"vocab\.json: {message}"):
        read_head(*published)


def test_mistaken_options_say_what_to_do(published):
    head, vocab = map(str, published)
    for options, message in [
        ({"head": head}, "Add --vocab"),
        ({"vocab": vocab}, "Add --head"),
        ({"head": vocab}, "not a character head"),
        ({"head": str(BASE_HEAD), "vocab": vocab}, "Leave out --vocab"),
        ({"head": "nowhere.pt"}, "can't be read"),
        ({"beam": "5"}, "no option 'beam'"),
    ]:
        with pytest.raises(WordcueError, match=message):
            WhisperBackend(Setup(options=options))
