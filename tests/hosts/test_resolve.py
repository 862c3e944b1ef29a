"""The installed script, against a stand-in. None of this has run in Resolve itself."""

import ast
import copy
import runpy
from dataclasses import replace
from fractions import Fraction

import pytest

import wordcue
from tests.hosts.stand_in_resolve import Item, Resolve, Timeline
from tests.scripted import write_speech
from wordcue.core.model import Picture
from wordcue.hosts.install import install

FILM = (Fraction(24000, 1001), 23.976, 86400, "01:00:00:00")
DROP_FRAME = (Fraction(30000, 1001), "29.97 DF", 1078920, "10:00:00;00")


@pytest.fixture(scope="module")
def audio(tmp_path_factory, ffmpeg):
    folder = tmp_path_factory.mktemp("audio")
    ffmpeg("-i", write_speech(folder / "speech.wav", 9), "-af", "adelay=3000", folder / "late.wav")
    return folder / "late.wav"


def editors_own(resolve):
    return [resolve.page, resolve.settings, resolve.presets, resolve.jobs, resolve.timeline and resolve.timeline.marks]


@pytest.fixture
def run_script(tmp_path, monkeypatch, backend, capsys):
    monkeypatch.setattr("platformdirs.user_videos_path", lambda: tmp_path / "Videos 'é'")
    script = install("resolve", tmp_path)

    def run(resolve, listening=("--backend", "scripted"), layout=()):
        text = script.read_text().replace("= []  # for `wordcue caption`", f"= {list(listening)}  #")
        script.write_text(text.replace("= []  # for `wordcue render`", f"= {list(layout)}  #"))
        state = copy.deepcopy(editors_own(resolve))
        runpy.run_path(str(script), {"resolve": resolve}, "__main__")
        assert editors_own(resolve) == state
        return capsys.readouterr().out.splitlines()[-1]

    return run


@pytest.mark.parametrize(
    ("clock", "placing"), [(FILM, "keeps the opening silence"), (DROP_FRAME, "starts with the first caption")]
)
def test_captions_land_on_their_frames_from_the_start_timecode(run_script, audio, clock, placing):
    timeline = Timeline(audio, *clock)
    theirs = Item("the editor's own", timeline.start_frame + 9000)
    timeline.tracks["subtitle"] = [[theirs]]
    transcript = wordcue.Transcriber("scripted").transcribe(audio)
    cut = round(transcript.words[0].start_ms * timeline.rate / 1000) - 6
    timeline.tracks["video"][0].append(Item("second shot", timeline.start_frame + cut))

    message = run_script(Resolve(timeline, placing), layout=("--preset", "netflix"))

    seen = replace(
        transcript, picture=Picture(1920, 1080, timeline.rate), shots_ms=(round(cut * 1000 / timeline.rate),)
    )
    cues = wordcue.render(seen, preset="netflix").cues
    kept, placed = timeline.tracks["subtitle"]
    assert [(item.name, item.start - timeline.start_frame) for item in placed] == [
        (cue.text, round(cue.start_ms * timeline.rate / 1000)) for cue in cues
    ]
    assert placed[0].start == timeline.start_frame + cut
    assert (kept, timeline.playhead) == ([theirs], "somewhere")
    assert f"Placed {len(cues)} captions from {timeline.start_timecode}" in message


def test_captions_that_land_elsewhere_are_taken_off_and_left_in_the_media_pool(run_script, audio):
    resolve = Resolve(Timeline(audio, *FILM), "goes after the last clip")
    assert "to the very start of subtitle track 1" in run_script(resolve)
    assert resolve.timeline.tracks["subtitle"] == [[]] and len(resolve.pool) == 1


def test_the_editor_hears_of_misplaced_captions_that_resolve_would_not_delete(run_script, audio):
    resolve = Resolve(Timeline(audio, *FILM), "goes after the last clip")
    resolve.timeline.refuses_to_delete, resolve.timeline.marks = True, {}
    assert "Delete the misplaced captions" in run_script(resolve)


def test_a_failure_is_one_line_and_changes_nothing(run_script, audio):
    assert "No timeline is open" in run_script(Resolve(None), listening=("--language", "elvish"))
    resolve = Resolve(Timeline(audio, *FILM))
    assert "elvish" in run_script(resolve)
    resolve.render_fails = True
    assert "wasn't rendered (Cancelled)" in run_script(resolve)
    assert resolve.timeline.tracks["subtitle"] == resolve.pool == []


def test_the_script_parses_on_the_oldest_python_that_resolve_takes(tmp_path):
    tree = ast.parse(install("resolve", tmp_path).read_text(), feature_version=(3, 6))
    assert not [node for node in ast.walk(tree) if isinstance(node, ast.ImportFrom) and "wordcue" in node.module]
