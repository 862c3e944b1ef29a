import sys

import pytest
from click.testing import CliRunner

from wordcue_cli.main import main


@pytest.fixture
def install(tmp_path, monkeypatch):
    for name in ("MPV_HOME", "XDG_CONFIG_HOME"):
        monkeypatch.delenv(name, raising=False)
    monkeypatch.setenv("HOME", str(tmp_path))
    return lambda *args: CliRunner().invoke(main, ["install", *map(str, args)], catch_exceptions=False)


@pytest.mark.skipif(sys.platform != "linux", reason="these are Linux's folders")
@pytest.mark.parametrize(
    ("host", "existing", "place"),
    [
        ("mpv", "other", ".config/mpv/scripts/wordcue.lua"),
        ("MPV", ".mpv", ".mpv/scripts/wordcue.lua"),
        ("resolve", "other", ".local/share/DaVinciResolve/Fusion/Scripts/Utility/Caption with wordcue.py"),
    ],
)
def test_a_script_goes_where_its_host_looks(install, tmp_path, host, existing, place):
    (tmp_path / existing).mkdir()
    assert str(tmp_path / place) in install(host).stderr
    text = (tmp_path / place).read_text()
    assert sys.executable in text and '"@' not in text


def test_an_edited_script_is_replaced_only_by_force(install, tmp_path):
    assert install("mpv", "-d", tmp_path).exit_code == install("mpv", "-d", tmp_path).exit_code == 0
    (tmp_path / "wordcue.lua").write_text("mine")
    assert install("mpv", "-d", tmp_path).exit_code == 1
    assert (tmp_path / "wordcue.lua").read_text() == "mine"
    assert install("mpv", "-d", tmp_path, "--force").exit_code == 0
    assert "add_key_binding" in (tmp_path / "wordcue.lua").read_text()
