from unittest.mock import Mock

import pytest
from huggingface_hub.errors import HfHubHTTPError

from wordcue import WordcueError
from wordcue.core.progress import ignore_progress
from wordcue.inference.download import download


@pytest.mark.parametrize(("status", "way_out"), [(403, "hf auth login"), (503, "connection")])
def test_a_refusal_is_told_from_a_failure(monkeypatch, status, way_out):
    response = Mock(status_code=status, headers={})
    monkeypatch.setattr("huggingface_hub.snapshot_download", Mock(side_effect=HfHubHTTPError("No", response=response)))
    with pytest.raises(WordcueError, match=rf"^some/model: [^\n]*{way_out}[^\n]*$"):
        download("some/model", ignore_progress)
