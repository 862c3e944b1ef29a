import subprocess
import sys
from importlib.util import find_spec

import pytest

import wordcue
from tests.scripted import plain_words, sample_words, write_speech
from wordcue.formats.reading import read_track
from wordcue.hosts.downloads import DownloadCaptioner

pytestmark = pytest.mark.skipif(not find_spec("yt_dlp"), reason="needs yt-dlp")


def yt_dlp(folder, postprocessor, *args):
    command = [sys.executable, "-m", "yt_dlp", "--ignore-config", "--no-cache-dir", "--enable-file-urls"]
    command += ["--use-postprocessor", postprocessor, "-P", "home:out", "-o", "%(title)s.%(ext)s", *args]
    return subprocess.run(command, cwd=folder, capture_output=True, text=True)


def test_real_yt_dlp_captions_a_download_with_the_real_model(sample, tmp_path):
    result = yt_dlp(tmp_path, "Wordcue", sample.as_uri())
    assert result.returncode == 0, result.stderr
    assert plain_words(" ".join(cue.text for cue in read_track(tmp_path / "out" / "sample.srt").cues)) == sample_words()


def test_a_playlist_shares_a_model_keeps_what_exists_and_survives_a_bad_file(backend, tmp_path):
    media = [write_speech(tmp_path / f"{name}.wav", seconds) for name, seconds in (("a", 2), ("b", 3))]
    (tmp_path / "bad.wav").write_text("not audio")
    (tmp_path / "out").mkdir()
    (tmp_path / "out" / "b.en.srt").write_text("corrected")
    options = "Wordcue:backend=scripted;format=srt,vtt;language=English;language-suffix=yes;preset=one-word"
    result = yt_dlp(tmp_path, options, "-P", "temp:parts", *(path.as_uri() for path in [tmp_path / "bad.wav", *media]))
    assert result.returncode == 1 and "is not audio or video" in result.stderr and "Traceback" not in result.stderr
    assert len(backend.pids("loads")) == 1
    assert (tmp_path / "out" / "b.en.srt").read_text() == "corrected"
    expected = wordcue.caption(media[0], backend="scripted", preset="one-word")
    assert (tmp_path / "out" / "a.en.srt").read_text() == expected.text("srt")
    assert (tmp_path / "out" / "b.en.vtt").exists() and (tmp_path / "out" / "a.wav").exists()


@pytest.mark.parametrize("when", ["", ";when=after_move"])
def test_captions_are_of_the_file_as_yt_dlp_leaves_it(backend, ffmpeg, tmp_path, when):
    media = write_speech(tmp_path / "a.wav", 8)
    cutting = ["-x", "--audio-format", "flac", "--postprocessor-args", "ExtractAudio:-ss 4"]
    result = yt_dlp(tmp_path, f"Wordcue:backend=scripted{when}", *cutting, media.as_uri())
    assert result.stdout.count("Captioning") == 1, result.stderr
    expected = wordcue.caption(tmp_path / "out" / "a.flac", backend="scripted", cache=False)
    assert (tmp_path / "out" / "a.srt").read_text() == expected.text("srt")
    assert expected.transcript.duration_ms == 4000


@pytest.mark.parametrize("options", [{"presets": "netflix"}, {"burn": "maybe"}, {"format": "doc"}])
def test_a_wrong_option_is_named(options):
    with pytest.raises(wordcue.UsageError, match=r"presets|maybe|doc"):
        DownloadCaptioner(options)


def test_loading_the_plugin_imports_nothing_of_wordcue():
    code = "import sys, yt_dlp_plugins.postprocessor.wordcue; print('wordcue' in sys.modules)"
    assert subprocess.check_output([sys.executable, "-c", code], text=True) == "False\n"
