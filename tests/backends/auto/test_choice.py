import json

import pytest

from wordcue import UsageError, WordcueError
from wordcue.backends import Setup
from wordcue.backends.auto.choice import implied_backend


@pytest.mark.parametrize(("options", "backend"), [({}, None), ({"head": "a"}, "whisper"), ({"codec": "a"}, "kyutai")])
def test_an_option_names_its_backend(options, backend):
    assert implied_backend(Setup(options=options)) == backend


@pytest.mark.parametrize(("kind", "backend"), [("parakeet_tdt", "parakeet"), ("whisper", "whisper"), ("stt", "kyutai")])
def test_a_model_names_its_backend(tmp_path, kind, backend):
    (tmp_path / "config.json").write_text(json.dumps({"model_type": kind}))
    assert implied_backend(Setup(str(tmp_path))) == backend


@pytest.mark.parametrize(
    ("config", "error"), [('{"model_type": "bert"}', UsageError), ("[]", WordcueError), ("{", WordcueError)]
)
def test_any_other_model_is_one_line(tmp_path, config, error):
    (tmp_path / "config.json").write_text(config)
    with pytest.raises(error, match=rf"^{tmp_path}: [^\n]+$"):
        implied_backend(Setup(str(tmp_path)))
