import pytest
from click.testing import CliRunner

from tests.scripted import Controls
from wordcue_cli.main import main


@pytest.fixture
def backend(tmp_path_factory, monkeypatch):
    return Controls(tmp_path_factory.mktemp("controls")).install(monkeypatch)


@pytest.fixture
def wordcue(backend, tmp_path, monkeypatch):
    """Runs the command in tmp_path, with the scripted backend."""
    monkeypatch.chdir(tmp_path)
    return lambda *args: CliRunner().invoke(main, [*map(str, args), "--backend", "scripted"], catch_exceptions=False)
