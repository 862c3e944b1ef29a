import pytest

from tests.scripted import Controls


@pytest.fixture(scope="module")
def backend(tmp_path_factory):
    with pytest.MonkeyPatch.context() as monkeypatch:
        yield Controls(tmp_path_factory.mktemp("controls")).install(monkeypatch)
