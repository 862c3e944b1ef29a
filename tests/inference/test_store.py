import json
import os
import shutil
import socket
import time
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
from click.testing import CliRunner
from safetensors.numpy import save_file

from wordcue import WordcueError
from wordcue.core.progress import ignore_progress
from wordcue.inference import download
from wordcue.inference.store import RECORD_FILE, Recipe, discard_damaged, prepared, stored_models
from wordcue_cli.main import main


@pytest.fixture
def model(tmp_path, monkeypatch):
    monkeypatch.setenv("WORDCUE_MODELS", str(tmp_path / "store"))
    (folder := tmp_path / "model").mkdir()
    (folder / "config.json").write_text(json.dumps({"model_type": "toy"}))
    save_file({"weight": np.ones(3, np.float16)}, folder / "model.safetensors")
    return folder


def copy_weight(checkpoint, folder):
    (folder / "weight").write_bytes(checkpoint["weight"].tobytes())


def prepare(model, build=copy_weight):
    return prepared(str(model), Recipe("toy", "toy", 1, build), ignore_progress)


def test_two_at_once_prepare_it_once(model):
    builds = []

    def slowly(checkpoint, folder):
        builds.append(folder)
        time.sleep(0.2)
        copy_weight(checkpoint, folder)

    first, second = ThreadPoolExecutor(2).map(prepare, [model, model], [slowly, slowly])
    assert first == second and len(builds) == 1
    assert np.fromfile(first / "weight", np.float32).tolist() == [1, 1, 1]


def test_an_interruption_leaves_nothing_and_the_next_try_works(model):
    def interrupted(checkpoint, folder):
        copy_weight(checkpoint, folder)
        raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        prepare(model, interrupted)
    assert not list(model.parent.glob("store/*/weight"))
    assert (prepare(model) / "weight").exists()


def test_a_changed_folder_is_prepared_again_and_replaces_the_old(model):
    prepare(model)
    save_file({"weight": np.zeros(5, np.float32)}, model / "model.safetensors")
    assert (prepare(model) / "weight").stat().st_size == 20
    assert len(stored_models()) == 1


def test_a_repository_is_fetched_once(model, monkeypatch):
    monkeypatch.setattr(download, "download", lambda *_, **__: model)
    folder = prepare("someone/toy")
    monkeypatch.setattr(download, "download", None)
    monkeypatch.setattr(socket, "socket", None)
    assert prepare("someone/toy") == folder


@pytest.mark.parametrize(
    ("file", "content", "cause"),
    [
        ("config.json", '{"model_type": "bert"}', "is a 'bert' model"),
        ("config.json", None, "lacks config.json"),
        ("model.safetensors", None, "lacks 'weight'"),
        ("model.safetensors", "half a download", "damaged"),
    ],
)
def test_a_wrong_folder_is_named_with_the_cause(model, file, content, cause):
    (model / file).unlink()
    if content:
        (model / file).write_text(content)
    with pytest.raises(WordcueError, match=cause):
        prepare(model)


def test_models_lists_and_removes(model):
    prepare(model)
    assert str(model) in CliRunner().invoke(main, ["models"]).stdout
    assert CliRunner().invoke(main, ["models", "remove", str(model)]).exit_code == 0
    assert not stored_models() and (model / "model.safetensors").exists()
    assert CliRunner().invoke(main, ["models", "remove", str(model)]).exit_code == 1


@pytest.mark.parametrize(
    ("file", "content"),
    [("weight", bytes(12)), ("weight", b"half"), ("weight", None), (RECORD_FILE, b""), (RECORD_FILE, b"[5]")],
    ids=["zeroed", "cut short", "missing", "empty record", "wrong record"],
)
@pytest.mark.parametrize("remedy", ["use", "remove"])
def test_a_damaged_copy_is_listed_as_such_and_is_prepared_again_or_removed(model, file, content, remedy):
    path = prepare(model) / file
    path.unlink()
    if content is not None:
        path.write_bytes(content)
        os.utime(path, (1, 1))
    assert "\tdamaged\t" in CliRunner().invoke(main, ["models"]).stdout
    if remedy == "use":
        assert np.fromfile(prepare(model) / "weight", np.float32).tolist() == [1, 1, 1]
    else:
        assert CliRunner().invoke(main, ["models", "remove", str(model)]).exit_code == 0
        assert not stored_models()


def test_fetching_finds_damage_that_left_the_size_and_time_alone(model):
    status = (path := prepare(model) / "weight").stat()
    assert discard_damaged() == []
    path.write_bytes(bytes(status.st_size))
    os.utime(path, ns=(status.st_atime_ns, status.st_mtime_ns))
    assert f"{model}: its prepared copy was damaged" in CliRunner().invoke(main, ["models", "fetch", str(model)]).stderr
    assert not path.exists()


def test_a_store_that_was_copied_or_made_by_the_first_release_is_kept(model, tmp_path, monkeypatch):
    (prepare(model) / RECORD_FILE).write_text(json.dumps({"model": str(model), "backend": "toy"}))
    prepare(model, build=None)
    shutil.copytree(tmp_path / "store", tmp_path / "copy", copy_function=shutil.copy)
    monkeypatch.setenv("WORDCUE_MODELS", str(tmp_path / "copy"))
    assert prepare(model, build=None).parent.name == "copy"
