import pytest

from tests.scripted import Controls


@pytest.fixture
def controls(tmp_path_factory, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    return Controls(tmp_path_factory.mktemp("controls")).install(monkeypatch)
