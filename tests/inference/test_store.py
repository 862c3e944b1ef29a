import json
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
from wordcue.inference.store import Recipe, prepared, stored_models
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
    monkeypatch.setattr(download, "download", lambda *_: model)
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
