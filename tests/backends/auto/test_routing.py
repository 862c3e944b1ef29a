"""The routing rules, on made-up windows in which each sample's value says what is heard there."""

from dataclasses import dataclass, field, replace
from itertools import groupby

import numpy as np
import pytest

from wordcue import Word, WordcueError
from wordcue.backends import SAMPLES_PER_MS, Heard, Hints, Setup, auto
from wordcue.backends.auto import evidence
from wordcue.backends.parakeet import Draft
from wordcue.backends.whisper.tokens import LANGUAGES
from wordcue.inference.vad import FRAME_SAMPLES

WORD_MS = 400


@dataclass(frozen=True)
class Sound:
    language: str  # the true one
    opinion: dict = field(hash=False)  # by ear
    text: str = ""  # Parakeet's, when it isn't told the language
    confidence: float = 0.98


ENGLISH = Sound("en", {"en": 1}, "this is what we have")
GERMAN = Sound("de", {"de": 1}, "das ist nicht für dich")
JAPANESE = Sound("ja", {"ja": 1}, "co no he to wa", 0.3)
UNWRITTEN_JAPANESE = replace(JAPANESE, text="")
SKIPPED_ENGLISH = replace(ENGLISH, text="")
MUSIC = Sound("nn", {"sn": 0.6, "nn": 0.35, "en": 0.05})
BELARUSIAN = Sound("be", {"ru": 0.9, "uk": 0.05, "be": 0.05}, "гета вельми добра", 0.7)
CYRILLIC_ENGLISH = Sound("en", {"en": 0.3, "ru": 0.35, "de": 0.35}, "окей", 0.5)


class Stage:
    """Stands in for all three models, and notes how many ms each has heard."""

    parallel_windows = 2

    def __init__(self):
        self.sounds, self.heard_ms = [], {"ear": [], "whisper": [], "parakeet": []}

    def hear(self, *parts, main=None, **hints):
        """Each part is a sound and its seconds. A pause follows it."""
        self.sounds = [None, *(sound for sound, _ in parts)]
        rows = [np.pad(np.full(int(s * 16_000) - 4800, n), (0, 4800)) for n, (_, s) in enumerate(parts, 1)]
        backend, hints = auto.AutoBackend(Setup()), Hints(main_language=lambda: main, **hints)
        backend.check(hints)
        return backend.recognise(np.concatenate(rows).astype(np.float32), hints)

    def slots(self, audio):
        for start_ms in range(0, len(audio) // SAMPLES_PER_MS - WORD_MS + 1, WORD_MS):
            if sound := self.sounds[int(audio[(start_ms + WORD_MS // 2) * SAMPLES_PER_MS])]:
                yield sound, Word("", start_ms, start_ms + WORD_MS, sound.confidence)

    def check(self, hints):
        pass

    def load(self):
        pass

    def lower_layers(self, audio):
        return len(audio)

    def __call__(self, audio):
        self.heard_ms["ear"].append(len(audio) // SAMPLES_PER_MS)
        numbers, counts = np.unique(audio[audio > 0].astype(int), return_counts=True)
        mixed = {}
        for number, count in zip(numbers, counts, strict=True):
            for code, probability in self.sounds[number].opinion.items():
                mixed[code] = mixed.get(code, 0) + probability * count / counts.sum()
        return np.log([mixed.get(code, 0) + 1e-5 for code in LANGUAGES])

    def draft(self, audio, hints):
        self.heard_ms["parakeet"].append(len(audio) // SAMPLES_PER_MS)
        written = [(sound.text.split(), word) for sound, word in self.slots(audio) if sound.text]
        return Draft(
            [replace(w, text=texts[n % len(texts)]) for n, (texts, w) in enumerate(written)], audio, len(audio)
        )

    def finish(self, draft, hints):
        return Heard(tuple(draft.words))

    def recognise(self, audio, hints):
        """Parakeet's second hearing, which writes the language that it was told or else heard."""
        words = tuple(replace(word, text=hints.language or sound.language) for sound, word in self.slots(audio))
        return Heard(words, words[0].text if words else None)


class Whisper(Stage):
    def __init__(self, stage):
        self.stage = stage

    def recognise(self, audio, hints):
        self.stage.heard_ms["whisper"].append(len(audio) // SAMPLES_PER_MS)
        slots = list(self.stage.slots(audio))
        spoken = [sound.language for sound, _ in slots]
        language = hints.language or max(spoken, key=spoken.count)
        return Heard(tuple(replace(word, text=language.upper()) for _, word in slots), language)


@pytest.fixture
def stage(monkeypatch):
    stage = Stage()
    monkeypatch.setattr(auto, "AcousticModel", lambda _: stage)
    monkeypatch.setattr(auto, "load_backend", lambda name, _: Whisper(stage) if name == "whisper" else stage)
    monkeypatch.setattr(evidence, "voice_probabilities", lambda audio: (audio[::FRAME_SAMPLES] > 0).astype(np.float32))
    return stage


def runs(heard):
    """Each run of one text, with the second nearest to its start. Whisper's is in capitals."""
    words = heard.words
    return [(w.text, round(w.start_ms / 1000)) for n, w in enumerate(words) if not n or w.text != words[n - 1].text]


@pytest.mark.parametrize("sound", [ENGLISH, GERMAN])
def test_confident_text_in_a_native_language_needs_no_large_model(stage, sound):
    heard = stage.hear((sound, 20))
    assert (heard.language, heard.backends) == (sound.language, ("parakeet",))
    assert not stage.heard_ms["whisper"]


def test_confident_english_costs_the_ear_one_phrase(stage):
    stage.hear((ENGLISH, 28))
    assert len(stage.heard_ms["ear"]) == 1


@pytest.mark.parametrize("sound", [JAPANESE, UNWRITTEN_JAPANESE])
def test_parakeet_writes_only_a_sample_of_a_long_foreign_window(stage, sound):
    heard = stage.hear(*[(sound, 3)] * 9)
    assert runs(heard) == [("JA", 0)] and sum(stage.heard_ms["parakeet"]) <= 3600
    assert heard.layers == 27 * 16_000  # the speakers are still told apart


def test_an_accent_that_fools_the_ear_stays_with_parakeet(stage):
    heard = stage.hear(*[(replace(ENGLISH, opinion={"hi": 0.9, "en": 0.1}), 3)] * 9)
    assert heard.language == "en" and not stage.heard_ms["whisper"]


def test_each_word_has_the_language_of_its_own_run(stage):
    heard = stage.hear((ENGLISH, 9), (GERMAN, 6), (JAPANESE, 6))
    assert [code for code, _ in groupby(word.language for word in heard.words)] == ["en", "de", "ja"]
    assert (heard.language, heard.layers) == ("en", 21 * 16_000)


@pytest.mark.parametrize(
    ("hints", "backend"),
    [({"language": "de"}, "parakeet"), ({"language": "ja"}, "whisper"), ({"translate": True}, "whisper")],
)
def test_a_given_language_or_task_skips_detection(stage, hints, backend):
    assert stage.hear((JAPANESE, 8), **hints).backends == (backend,)
    assert not stage.heard_ms["ear"]


@pytest.mark.parametrize("sound", [JAPANESE, UNWRITTEN_JAPANESE])
def test_a_foreign_window_goes_to_whisper_whole(stage, sound):
    heard = stage.hear((sound, 12))
    assert (runs(heard), heard.language, heard.backends) == ([("JA", 0)], "ja", ("whisper",))
    assert stage.heard_ms["whisper"] == [12_000]


def test_gibberish_made_of_common_words_is_not_believed(stage):
    assert runs(stage.hear((Sound("zh", {"zh": 1}, "I think the", 0.72), 2.5))) == [("ZH", 0)]


@pytest.mark.parametrize("around", [ENGLISH, SKIPPED_ENGLISH], ids=["written", "skipped"])
@pytest.mark.parametrize("passage", [JAPANESE, UNWRITTEN_JAPANESE], ids=["gibberish", "unwritten"])
def test_a_foreign_passage_alone_goes_to_whisper(stage, around, passage):
    heard = stage.hear((around, 8), (passage, 6), (around, 8))
    assert [(text == "JA", start_s) for text, start_s in runs(heard)] == [(False, 0), (True, 8), (False, 14)]
    assert (heard.language, heard.backends) == ("en", ("parakeet", "whisper"))


def test_a_short_passage_is_found_inside_a_long_doubtful_stretch(stage):
    heard = stage.hear((ENGLISH, 8), (JAPANESE, 2), (SKIPPED_ENGLISH, 10))
    assert runs(heard) == [("en", 0), ("JA", 8), ("en", 10)]


def test_two_passages_in_two_languages(stage):
    heard = stage.hear((JAPANESE, 6), (ENGLISH, 10), (Sound("ko", {"ko": 1}, "an yong", 0.3), 6))
    assert runs(heard) == [("JA", 0), ("en", 6), ("KO", 16)]


def test_borrowed_words_stay_with_the_foreign_speech_around_them(stage):
    assert runs(stage.hear((JAPANESE, 8), (SKIPPED_ENGLISH, 2), (JAPANESE, 8))) == [("JA", 0)]


@pytest.mark.parametrize("sound", [Sound("ca", {"es": 0.75, "ca": 0.25}, "la gent que", 0.5), BELARUSIAN])
def test_a_relative_of_a_native_language_goes_to_whisper(stage, sound):
    assert runs(stage.hear((sound, 12))) == [(sound.language.upper(), 0)]


def test_unclear_speech_in_russian_media_is_not_taken_for_its_relative(stage):
    assert stage.hear((BELARUSIAN, 12), main="ru").language == "ru" and not stage.heard_ms["whisper"]


def test_whisper_hands_back_what_turns_out_to_be_native(stage):
    heard = stage.hear((replace(JAPANESE, language="pt"), 8))
    assert (runs(heard), heard.backends) == ([("pt", 0)], ("parakeet",))


@pytest.mark.parametrize(
    "parts",
    [
        [(MUSIC, 20)],
        [(MUSIC, 2)],
        [(MUSIC, 12), (ENGLISH, 10)],
        [(Sound("en", {"en": 0.6, "cy": 0.4}, "so the um it", 0.4), 15)],
        [(Sound("en", {"ja": 0.8, "en": 0.2}, "Yeah.", 0.3), 1)],
        [(Sound("en", {"hi": 0.8, "en": 0.2}, "North Indians eat", 0.85), 2.2)],
    ],
    ids=["music", "jingle", "intro", "crosstalk", "one word", "accent"],
)
def test_music_and_poor_english_never_need_the_large_model(stage, parts):
    assert stage.hear(*parts).language in ("en", None)
    assert stage.heard_ms["ear"] and not stage.heard_ms["whisper"]


@pytest.mark.parametrize(("main", "text"), [("en", "hai"), ("ja", "JA")])
def test_a_scrap_follows_the_rest_of_the_media(stage, main, text):
    assert runs(stage.hear((Sound("ja", {"ja": 0.9, "en": 0.1}, "hai", 0.3), 1.5), main=main)) == [(text, 0)]


def test_a_scrap_that_neither_model_can_place_goes_to_whisper(stage):
    assert runs(stage.hear((Sound("zh", {"ru": 0.3, "pl": 0.2, "zh": 0.5}, "Ниивой", 0.4), 1.5))) == [("ZH", 0)]


@pytest.mark.parametrize("seconds", [0.6, 1.2])
def test_a_cyrillic_scrap_in_english_media_is_heard_again_as_english(stage, seconds):
    assert runs(stage.hear((CYRILLIC_ENGLISH, seconds), main="en")) == [("en", 0)]
    assert stage.hear((CYRILLIC_ENGLISH, seconds), main="ru").words[0].text == "окей"


def test_a_cyrillic_window_that_sounds_english_is_heard_again(stage):
    assert runs(stage.hear((Sound("en", {"en": 1}, "зис из вот", 0.5), 10))) == [("en", 0)]


def test_what_is_handed_back_is_not_lost_if_parakeet_writes_nothing(stage, monkeypatch):
    monkeypatch.setattr(Stage, "recognise", lambda *_: Heard(()))
    assert runs(stage.hear((replace(JAPANESE, language="pt"), 8))) == [("PT", 0)]


def test_a_failed_download_says_why_the_model_was_wanted(stage, monkeypatch):
    def check(*_):
        raise WordcueError("The download failed.")

    monkeypatch.setattr(Whisper, "check", check)
    with pytest.raises(WordcueError, match=r"^The download failed\. It is needed for .* --language\.$"):
        stage.hear((JAPANESE, 8))
    assert "may be in another language" in stage.hear((BELARUSIAN, 12)).notices[0]
