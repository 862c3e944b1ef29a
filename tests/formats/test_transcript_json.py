import json
from fractions import Fraction
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

import wordcue
from wordcue.core.errors import WordcueError
from wordcue.core.model import Origin, Picture, Sound, Speaker, Transcript, Word
from wordcue.core.notices import Notice
from wordcue.core.styling import Run, TextStyle
from wordcue.formats.transcript_json import dumps, loads, read_transcript

TIMES = st.integers(0, 100 * 3_600_000)
TEXTS = st.text(st.characters(categories=("L", "M", "N", "P", "S")), min_size=1)
WORDS = st.builds(
    lambda text, times, *rest: Word(text, *sorted(times), *rest),
    TEXTS,
    st.tuples(TIMES, TIMES),
    st.floats(0, 1),
    st.booleans(),
    st.booleans(),
    st.none() | TEXTS,
    st.sampled_from([None, "de"]),
    st.booleans(),
    st.sampled_from([(), (Run(0, 1, TextStyle(italic=True, emphasis=True, colour="#FFFF0080")),)]),
)
TRANSCRIPTS = st.builds(
    Transcript,
    st.lists(WORDS, max_size=5).map(tuple),
    st.sampled_from([None, "en", "yue"]),
    st.none() | TIMES,
    st.sampled_from([None, Picture(1, 2, None), Picture(1080, 1920, Fraction(30000, 1001), "01:00:00;00")]),
    st.none() | st.lists(TIMES, max_size=3).map(sorted).map(tuple),
    st.none() | TEXTS,
    st.lists(st.builds(Notice, TEXTS, TEXTS, st.lists(st.tuples(TIMES, TIMES), max_size=2)), max_size=2).map(tuple),
    st.lists(st.builds(Speaker, TEXTS, st.none() | TEXTS), max_size=2).map(tuple),
    st.none() | st.lists(st.builds(Sound, TEXTS, TIMES, TIMES, st.floats(0, 1)), max_size=2).map(tuple),
    st.sampled_from([None, Origin("key", (1, 2), "script")]),
)
HELLO = {"text": "Grüß", "start": 0.5, "end": 1}


@given(TRANSCRIPTS)
def test_every_field_comes_back(transcript):
    back = loads(dumps(transcript).encode(), "talk.json")
    assert back == transcript
    assert list(map(vars, back.notices)) == list(map(vars, transcript.notices))


def test_a_transcript_saved_by_the_first_release_opens_whole():
    path = Path(__file__).with_name("files") / "saved-by-0.1.json"
    old, new = json.loads(path.read_text()), json.loads(dumps(read_transcript(path)))

    assert {key: new[key] for key in old} == old and len(old["words"]) == 31
    assert wordcue.render(path).text("txt").startswith("Good captions arrive with the")


@pytest.mark.parametrize(
    "data",
    [
        {"words": [HELLO | {"speaker": 0}, HELLO | {"speaker": 1}]},
        {"words": [HELLO | {"speaker_id": "speaker_0"}, HELLO | {"speaker_id": "speaker_1"}], "speakers": 2},
        {"segments": [{"words": [HELLO | {"speaker": "SPEAKER_00"}]}, {"words": [HELLO | {"speaker": "SPEAKER_01"}]}]},
        {
            "words": [HELLO, HELLO | {"start": 2, "end": 3}],
            "segments": [{"start": 0, "end": 1, "speaker": "A"}, {"start": 2, "end": 3, "speaker": "B"}],
        },
    ],
)
def test_other_tools_speakers_are_kept(data):
    transcript = loads(json.dumps(data), "x")
    assert [Speaker(word.speaker) for word in transcript.words] == list(transcript.speakers)
    assert all(isinstance(word.speaker, str) for word in transcript.words)


def test_the_public_shape():
    data = json.loads(dumps(Transcript((Word("Hi", 500, 901, 0.75),), "en")))
    assert (data["version"], data["language"]) == (1, "en")
    assert data["words"] == [{"text": "Hi", "start": 0.5, "end": 0.901, "confidence": 0.75}]


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
def test_words_alone_are_enough_in_any_encoding(tmp_path, encoding):
    words = [HELLO | {"text": text} for text in "Grüß dich, schöne Müllerin, für später".split()]  # noqa: SIM905
    (tmp_path / "talk.json").write_text(json.dumps({"words": words, "other": 1}, ensure_ascii=False), encoding)
    assert read_transcript(tmp_path / "talk.json", encoding="cp1252").text == "Grüß dich, schöne Müllerin, für später"


def test_text_from_other_tools_is_one_clean_line():
    words = [{"word": " Hello", "start": 0, "end": 1}, HELLO | {"text": " "}, HELLO | {"text": "a\n\n1\x00b\ud800"}]
    assert loads(json.dumps({"words": words}), "x").text == "Hello a 1 b?"


def test_other_tools_need_not_say_where_spaces_go_or_use_language_codes():
    words = [{"text": text, "start": "0.5", "end": "1"} for text in ("今日", "は", "OK", "です", "。")]
    transcript = loads(json.dumps({"language": "japanese", "words": words}), "x")
    assert (transcript.text, transcript.language, transcript.words[0].start_ms) == ("今日はOKです。", "ja", 500)


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        ("", "not valid JSON at line 1"),
        ("[" * 100_000, "nested too deeply"),
        ([HELLO], 'no list of "words"'),
        ({"version": 2, "tokens": []}, "Upgrade wordcue"),
        ({"words": [HELLO, "hi"]}, "word 2: must be an object"),
        ({"words": [{"text": "hi", "end": 1}]}, 'word 1: has no "start"'),
        ({"words": [HELLO | {"start": "0:01"}]}, '"start" must be a number'),
        ({"words": [HELLO | {"start": -1}]}, '"start" must be a number'),
        ({"words": [HELLO | {"end": float("nan")}]}, '"end" must be a number'),
        ({"words": [HELLO | {"start": 2}]}, "before it starts"),
        ({"words": [HELLO | {"start": 8, "end": 9}, HELLO]}, "Sort the words"),
        ({"words": [HELLO | {"confidence": 93}]}, "from 0 to 1"),
        ({"words": [], "language": 5}, '"language" must be text'),
        ({"words": [], "picture": {"width": 0, "height": 1}}, '"picture" needs'),
        ({"words": [], "picture": {"width": 1, "height": 1, "frame_rate": "1/0"}}, '"frame_rate" must be'),
    ],
    ids=lambda value: str(value)[:30],
)
def test_anything_else_is_one_clear_line(data, cause):
    with pytest.raises(WordcueError, match=rf"^talk\.json: .*{cause}.*$"):
        loads(data if isinstance(data, str) else json.dumps(data), "talk.json")


@pytest.mark.parametrize(
    "pieces", [list("超过60%的人在2023年用AI。"), ["超过", "60", "%", "的人在", "2023", "年用", "AI", "。"]]
)
def test_numbers_and_latin_words_in_chinese_get_no_spaces(pieces):
    words = [{"text": text, "start": index, "end": index + 1} for index, text in enumerate(pieces)]

    assert loads(json.dumps({"language": "Chinese", "words": words}), "talk.json").text == "超过60%的人在2023年用AI。"
