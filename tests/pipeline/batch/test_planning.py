import os
import tempfile
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from wordcue import UsageError
from wordcue.pipeline.batch import plan
from wordcue.pipeline.delivery import Delivery
from wordcue.pipeline.jobs import Job
from wordcue.pipeline.options import CaptionOptions, SpeechOptions


@pytest.fixture(autouse=True)
def in_tmp_path(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def make(*names):
    for name in names:
        Path(name).parent.mkdir(parents=True, exist_ok=True)
        Path(name).touch()


def outputs(*inputs, language=None, **delivery):
    tasks, failures = plan(Job(Delivery(**delivery), SpeechOptions(language)), [Path(name) for name in inputs])
    assert failures == []
    return {str(task.media): " ".join(map(str, task.job.outputs(task.media))) for task in tasks}


def test_a_walk_finds_media_and_nothing_of_ours_or_the_systems():
    make("v/a.MP4", "v/s/b.flac", "v/a.srt", "v/cover.jpg", "v/list.m3u8", "v/a.captioned.mp4", "v/a.subtitled.mkv")
    make("v/.wordcue-0a1b.mp4", "v/._a.mp4", "v/.Trash/c.mp4", "v/@eaDir/a.mp4/film.mp4")
    assert outputs("v") == {"v/a.MP4": "v/a.srt", "v/s/b.flac": "v/s/b.srt"}


def test_linked_folders_are_followed_once():
    make("v/a.mp4", "elsewhere/b.mp4")
    Path("v/loop").symlink_to(".")
    Path("v/more").symlink_to("../elsewhere")
    assert list(outputs("v")) == ["v/a.mp4", "v/more/b.mp4"]


def test_a_file_named_twice_is_done_once():
    make("v/a.mp4")
    assert outputs("v", "v/a.mp4", "v/../v/a.mp4") == {"v/a.mp4": "v/a.srt"}


def test_sub_folders_are_kept_under_the_output_folder():
    make("v/a.mp4", "v/s/a.mp4", "w/b.mp4")
    assert list(outputs("v", folder=Path("o")).values()) == ["o/a.srt", "o/s/a.srt"]
    assert list(outputs("v", "w", folder=Path("o")).values()) == ["o/v/a.srt", "o/v/s/a.srt", "o/w/b.srt"]


def test_inputs_with_one_stem_keep_their_extensions():
    make("a.mp4", "A.mkv", "b.mp4")
    assert outputs(".") == {"A.mkv": "A.mkv.srt", "a.mp4": "a.mp4.srt", "b.mp4": "b.srt"}
    assert outputs("a.mp4", "a.avi", burn=True) == {"a.mp4": "a.mp4.captioned.mp4", "a.avi": "a.avi.captioned.mp4"}


def test_inputs_with_one_name_keep_their_folders():
    assert list(outputs("x/1/a.mp4", "x/2/a.mp4", "x/2/b.mp4", folder=Path("o")).values()) == [
        "o/1/a.srt",
        "o/2/a.srt",
        "o/b.srt",
    ]


def test_a_language_in_the_medias_name_is_no_way_to_share_an_output():
    named = outputs("a.mp4", "a.en.mp4", language="en", language_suffix=True)
    assert named == {"a.mp4": "a.mp4.en.srt", "a.en.mp4": "a.en.mp4.en.srt"}


def test_a_clash_that_renaming_cannot_solve_fails_one_file():
    tasks, failures = plan(Job(), [Path("a.mp4"), Path("a.mkv"), Path("a.mp4.wav")])
    assert [task.media.name for task in tasks] == ["a.mp4", "a.mkv"]
    assert "a.mp4.srt is also that of a.mp4" in failures[0].error


def test_a_glob_that_catches_our_own_video_leaves_it_out():
    assert list(outputs("a.captioned.mp4", "a.mp4", burn=True)) == ["a.mp4"]


def test_an_empty_or_unreadable_folder_is_a_failure(monkeypatch):
    make("empty/notes.txt", "v/a.mp4", "v/locked/b.mp4")
    scandir = os.scandir

    def refuse(path):
        if str(path).endswith("locked"):
            raise PermissionError(13, "Permission denied", path)
        return scandir(path)

    monkeypatch.setattr(os, "scandir", refuse)
    tasks, failures = plan(Job(), [Path("empty"), Path("v")])
    assert len(tasks) == 1
    assert [failure.error.partition(".")[0] for failure in failures] == [
        "empty: holds no audio or video files",
        "v/locked: can't be read (Permission denied)",
    ]


@pytest.mark.parametrize(
    "job",
    [
        Job(Delivery(output=Path("o.srt"))),
        Job(speech=SpeechOptions(script="s.txt")),
        Job(caption=CaptionOptions("nope")),
    ],
)
def test_a_mistake_for_every_file_stops_the_plan(job):
    with pytest.raises(UsageError):
        plan(job, [Path("a.mp4"), Path("b.mp4")])


NAMES = st.tuples(
    st.sampled_from(["", "x/", "y/", "x/y/"]),
    st.sampled_from(["a", "A", "a.en", "a.mp4", "a.premiere", "b"]),
    st.sampled_from([".mp4", ".mkv", ".avi"]),
).map("".join)


@given(st.lists(NAMES, min_size=2, max_size=8, unique=True), st.booleans(), st.booleans(), st.booleans())
def test_no_two_inputs_share_an_output_and_none_is_lost(names, elsewhere, suffix, burn):
    root = Path(tempfile.gettempdir(), "nowhere")
    delivery = Delivery(
        ("json", "premiere"), folder=root / "o" if elsewhere else None, language_suffix=suffix, burn=burn
    )
    tasks, failures = plan(Job(delivery), [root / name for name in names])
    written = [path for task in tasks for path in task.job.outputs(task.media, "en")]
    assert len(written) == len(set(written))
    assert sorted(each.media for each in [*tasks, *failures]) == sorted(root / name for name in names)
