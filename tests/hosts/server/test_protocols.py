"""What clients get back, when all goes well and when it doesn't."""

import json
import re

import openai
import pytest
import requests
from openai.types.audio import TranscriptionDiarized, TranscriptionVerbose

import wordcue
from tests.scripted import plain_words, sample_words, speech_pcm
from wordcue.core.model import Speaker
from wordcue.hosts.server.segments import diarized_segments


@pytest.fixture(scope="module")
def expected(backend, clip):
    return wordcue.caption(clip, backend="scripted", cache=False)


def transcribe(server, file, **options):
    return server.client().audio.transcriptions.create(**{"model": "whisper-1", "file": file} | options)


def test_openais_client_gets_each_format(server, clip, expected):
    assert transcribe(server, clip).text == expected.transcript.text != ""
    assert transcribe(server, clip, response_format="text") == expected.transcript.text + "\n"
    for name in ("srt", "vtt"):
        assert transcribe(server, clip, response_format=name) == expected.text(name)


def test_verbose_json_has_cues_as_segments_and_words_on_request(server, clip, expected):
    answer = transcribe(server, clip, response_format="verbose_json", timestamp_granularities=["word", "segment"])
    TranscriptionVerbose.model_validate(answer.to_dict())
    assert (answer.language, answer.duration) == ("english", 6)
    assert [(word.word, round(word.start * 1000), round(word.end * 1000)) for word in answer.words] == [
        (word.text, word.start_ms, word.end_ms) for word in expected.transcript.words
    ]
    assert [round(segment.end * 1000) for segment in answer.segments] == [cue.end_ms for cue in expected.cues]
    assert transcribe(server, clip, response_format="verbose_json").words is None


@pytest.mark.filterwarnings("ignore::DeprecationWarning")  # the client's, for translations
def test_streams_keywords_translation_and_the_model_list(server, clip, expected):
    assert [event.type for event in transcribe(server, clip, stream=True)][-1] == "transcript.text.done"
    assert transcribe(server, clip, extra_body={"keywords": ["Zoë"]}).text.startswith("Zoë-w")
    assert server.client().audio.translations.create(model="whisper-1", file=clip).text.startswith("english")
    assert [model.id for model in server.client().models.list()] == ["wordcue"]
    assert [server.client().models.retrieve(name).id for name in ("wordcue", "a/b")] == ["wordcue", "a/b"]


def test_a_stream_has_the_named_events_and_segments_that_subtitle_edit_reads(server, clip, expected):
    fields = {"response_format": "json", "stream": "true", "timestamp_granularities[]": ["segment", "word"]}
    answer = requests.post(f"{server.url}/v1/audio/transcriptions", fields, files={"file": clip.read_bytes()})
    events = dict(re.findall(r"^event: (.+)\ndata: (.+)\n\n", answer.text, re.MULTILINE))
    assert json.loads(events["transcript.text.delta"])["delta"] == expected.transcript.text
    segments = json.loads(events["transcript.text.done"])["segments"]
    assert [round(segment["start"] * 1000) for segment in segments] == [cue.start_ms for cue in expected.cues]


def test_openais_client_gets_diarized_json(server, clip, expected):
    answer = transcribe(server, clip, response_format="diarized_json", chunking_strategy="auto")
    TranscriptionDiarized.model_validate(answer.to_dict())
    assert " ".join(segment.text for segment in answer.segments) == answer.text == expected.transcript.text
    events = transcribe(server, clip, response_format="diarized_json", stream=True)
    assert [event.speaker for event in events if event.type == "transcript.text.segment"] == ["A"] * len(
        answer.segments
    )


def test_a_diarized_segment_has_one_speaker():
    said = [("Hello", "s7"), ("there.", "s7"), ("Hi.", "s2"), ("Well.", "s7"), ("Me.", "s9")]
    words = [wordcue.Word(text, 500 * n, 500 * n + 400, speaker=who) for n, (text, who) in enumerate(said)]
    transcript = wordcue.Transcript(tuple(words), speakers=(Speaker("s7"), Speaker("s2"), Speaker("s9", "Anna")))
    assert [tuple(map(each.get, ("speaker", "text", "start", "end"))) for each in diarized_segments(transcript)] == [
        ("A", "Hello there.", 0, 0.9),
        ("B", "Hi.", 1, 1.4),
        ("A", "Well.", 1.5, 1.9),
        ("Anna", "Me.", 2, 2.4),
    ]


def test_asr_answers_in_whisper_asr_webservices_shapes(server, expected):
    rows = [(cue.start_ms, cue.end_ms, cue.text.replace("\n", " ")) for cue in expected.cues]
    table = server.bazarr("asr", speech_pcm(6), output="tsv").text.splitlines()
    assert table == ["start\tend\ttext", *("\t".join(map(str, row)) for row in rows)]
    answer = server.bazarr("asr", speech_pcm(6), output="json", word_timestamps="true").json()
    assert (answer["language"], answer["text"]) == ("en", expected.transcript.text)
    assert [
        (round(each["start"] * 1000), round(each["end"] * 1000), each["text"]) for each in answer["segments"]
    ] == rows
    first = answer["segments"][0]
    assert "".join(word["word"] for word in first["words"]) == " " + first["text"]
    assert first["words"][0].keys() == {"word", "start", "end", "probability"}


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ({"response_format": "xml"}, "response_format"),
        ({"known_speaker_names": ["Anna"]}, "known speakers"),
        ({"extra_body": {"keywords": ["a"] * 300}}, "at most 200 fields"),
        ({"timestamp_granularities": ["letter"]}, "timestamp_granularities"),
        ({"language": "elvish"}, "elvish"),
        ({"language": "ja"}, "Japanese"),
        ({"extra_body": {"languages": ["ja"]}}, "Japanese"),
        ({"file": ("a.mp4", b"not a video")}, "The upload: is not audio or video"),
        ({"file": ("a.mp4", b"")}, "empty"),
        ({"prompt": "x" * 20_000}, "maximum size"),
    ],
)
def test_a_bad_request_names_its_cause_and_no_path(server, clip, options, cause):
    with pytest.raises(openai.BadRequestError, match=cause) as raised:
        transcribe(server, **{"file": clip} | options)
    assert str(server.folder) not in str(raised.value)


def test_bazarr_gets_srt_for_raw_pcm(server, clip, expected):
    answer = server.bazarr("asr", speech_pcm(6), task="transcribe", language="en", output="srt")
    assert answer.content == expected.text("srt").encode()
    assert server.bazarr("asr", clip.read_bytes(), encode="true").content == answer.content
    assert b"english" in server.bazarr("asr", speech_pcm(3), task="translate", language="de").content
    assert server.bazarr("asr", bytes(32_000)).content == b""


@pytest.mark.parametrize(
    ("route", "seconds", "params", "status"),
    [
        ("asr", 0, {}, 400),
        ("asr", 3, {"encode": "true"}, 400),
        ("asr", 3, {"language": "ja"}, 400),
        ("asr", 3, {"task": "sing\r\nX: é"}, 400),
        ("asr", 3, {"language": "la"}, 500),
        ("asr", 100, {}, 413),
        ("asr", 3, {"headers": {"Origin": "null"}}, 403),
        ("v1/asr", 3, {}, 404),
    ],
)
def test_no_failure_can_become_bazarrs_subtitle(server, route, seconds, params, status):
    answer = server.bazarr(route, speech_pcm(seconds), **params)
    assert (answer.status_code, answer.content) == (status, b"")
    assert answer.headers["X-Wordcue-Error"]


@pytest.mark.parametrize(
    ("kind", "body"),
    [
        ("application/json", b'{"file": "a.wav"}'),
        ("multipart/form-data", b"x"),
        ("multipart/form-data; boundary=b", b"nonsense"),
        (
            "multipart/form-data; boundary=b",
            b'--b\r\nContent-Disposition: form-data; name="file"; filename="a"\r\n\r\nRI',
        ),
    ],
)
def test_a_malformed_body_is_refused(server, kind, body):
    answer = requests.post(f"{server.url}/v1/audio/transcriptions", data=body, headers={"Content-Type": kind})
    assert answer.status_code == 400 and answer.json()["error"]["message"]
    assert server.leftovers() == []


def test_the_log_has_each_request_and_its_notices(serving, backend):
    with serving("--backend", "scripted") as server:
        assert server.bazarr("asr", speech_pcm(4), language="cy").content == b""
        assert "POST /asr: 0 cues, 0:04.0 long" in server.process.stderr.readline()
        assert "POST /asr: There is a voice but no words" in server.process.stderr.readline()


def test_with_the_real_model(serving, sample):
    with serving() as server:
        answer = transcribe(server, sample, response_format="verbose_json", timestamp_granularities=["word"])
        assert plain_words(" ".join(word.word for word in answer.words)) == sample_words()
        detected = server.bazarr("detect-language", speech_pcm(8)).json()
        assert detected == {"language_code": "en", "detected_language": "english"}
        assert server.bazarr("detect-language", bytes(64_000)).json() == {}
        assert server.bazarr("detect-language", b"").json() == {}
        assert "Good captions" in server.bazarr("asr", speech_pcm(5), language="en", output="srt").text
        assert server.leftovers() == []
