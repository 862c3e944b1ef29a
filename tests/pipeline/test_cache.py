"""A transcript is never served for other sound, another track or another task."""

import os
from pathlib import Path

import pytest

import wordcue
from tests.scripted import speech_pcm, write_speech
from wordcue.media import identity
from wordcue.pipeline import cache


def words_of(scripted, *args):
    result = scripted(*args, "-f", "txt", "-o", "-")
    assert result.exit_code == 0, result.stderr
    return result.stdout


@pytest.mark.parametrize("kind", ["m3u8", "ffconcat"])
def test_playlists_with_one_text_keep_their_own_words(scripted, ffmpeg, kind):
    texts = {
        "m3u8": "#EXTM3U\n#EXT-X-TARGETDURATION:4\n#EXTINF:4,\npart.ts\n#EXT-X-ENDLIST\n",
        "ffconcat": "ffconcat version 1.0\nfile part.ts\n",
    }
    for folder, seconds in (("a", 2.5), ("b", 3.5)):
        ffmpeg("-i", write_speech(Path(folder, "source.wav"), seconds), Path(folder, "part.ts"))
        Path(folder, f"list.{kind}").write_text(texts[kind])
    words_of(scripted, f"a/list.{kind}")
    assert words_of(scripted, f"b/list.{kind}") == words_of(scripted, f"b/list.{kind}", "--no-cache")


def test_a_large_file_rewritten_in_place_is_heard_again_and_a_moved_one_is_not(scripted, monkeypatch):
    for module in (identity, cache):
        monkeypatch.setattr(module, "SMALL_BYTES", 1000)
    monkeypatch.setattr(identity, "SAMPLE_BYTES", 64)
    talk = write_speech(Path("talk.wav"))
    before, status = words_of(scripted, talk), talk.stat()
    with talk.open("r+b") as file:
        file.seek(4500)  # between two samples
        file.write(speech_pcm(2)[-4000:])
    os.utime(talk, ns=(status.st_atime_ns, status.st_mtime_ns))
    after = words_of(scripted, talk)
    assert before != after == words_of(scripted, "render", talk.rename("moved.wav"))


def test_other_code_hears_again(scripted, monkeypatch):
    words_of(scripted, write_speech(Path("talk.wav")))
    monkeypatch.setattr(cache, "code_key", lambda: "mended")
    words_of(scripted, "talk.wav")
    assert len(list(cache.cache_folder().glob("*.json"))) == 2


def test_render_takes_the_track_that_was_meant(scripted, ffmpeg):
    inputs = ("-i", write_speech(Path("1.wav")), "-i", write_speech(Path("2.wav"), 3.5), "-map", 0, "-map", 1)
    ffmpeg(*inputs, "-c", "copy", "-metadata:s:a:0", "language=eng", "-metadata:s:a:1", "language=fra", "two.mka")
    second = words_of(scripted, "two.mka", "--audio-track", 2)
    assert wordcue.render("two.mka").transcript.origin.audio_tracks == (2,)
    assert "no such transcript" in scripted("render", "two.mka", "--audio-track", 1).stderr
    first = words_of(scripted, "two.mka")
    words_of(scripted, "two.mka", "--audio-track", 2)
    assert words_of(scripted, "render", "two.mka") == first != second
    assert words_of(scripted, "render", "two.mka", "--audio-track", "fr") == second


def test_edits_find_their_own_transcript_beside_a_translation(scripted):
    talk = write_speech(Path("talk.wav"), 8)
    spoken = words_of(scripted, talk)
    scripted(talk, "-o", "spoken.srt")
    scripted(talk, "--translate", "-o", "english.srt")
    assert words_of(scripted, "render", talk) == spoken
    assert "english" in words_of(scripted, "render", talk, "--translate")
    assert wordcue.render(talk, edits="spoken.srt").transcript.origin.task == "transcribe"
    assert wordcue.render(talk, edits="english.srt").transcript.origin.task == "translate"
