import pytest
from click.testing import CliRunner

from tests.scripted import Controls
from wordcue_cli.main import main


@pytest.fixture
def scripted(tmp_path_factory, tmp_path, monkeypatch):
    """Runs the command in an empty folder. Captioning uses the scripted backend."""
    Controls(tmp_path_factory.mktemp("controls")).install(monkeypatch)
    monkeypatch.chdir(tmp_path)

    def run(*args):
        backend = () if args[0] == "render" else ("--backend", "scripted")
        return CliRunner().invoke(main, [*map(str, args), *backend], catch_exceptions=False)

    return run
