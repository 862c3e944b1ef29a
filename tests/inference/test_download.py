"""Downloads by the real client, from a hub on loopback."""

import hashlib
import json
import os
import subprocess
import sys
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from unittest.mock import Mock

import pytest
from huggingface_hub import constants
from huggingface_hub.errors import HfHubHTTPError

from wordcue import WordcueError
from wordcue.core.progress import ignore_progress
from wordcue.inference.download import RELEASES, download

MODEL = "openai/whisper-medium"
PINNED, LATEST = RELEASES[MODEL].revision, "a" * 40
FILES = {"config.json": b'{"model_type": "whisper"}', "tokenizer.json": b"{}", "model.safetensors": b"weights"}


class Hub(BaseHTTPRequestHandler):
    def do_GET(self):
        self.server.asked.append(self.path)
        parts = self.path.partition("?")[0].split("/")
        revision = next((part for part in parts if len(part) == 40), LATEST)
        if "resolve" in parts:
            body = FILES[parts[-1]]
        elif "tree" in parts:
            body = json.dumps([{"type": "file", "path": n, "size": len(b), "oid": "0"} for n, b in FILES.items()])
        else:
            body = json.dumps({"id": MODEL, "sha": revision, "siblings": [{"rfilename": name} for name in FILES]})
        body = b"{}" if revision not in self.server.revisions else body if isinstance(body, bytes) else body.encode()
        self.send_response(200 if revision in self.server.revisions else 404)
        self.send_header("Content-Length", str(len(body)))
        self.send_header("X-Repo-Commit", revision)
        self.send_header("ETag", hashlib.sha256(body).hexdigest())
        self.end_headers()
        self.wfile.write(body if self.command == "GET" else b"")

    do_HEAD = do_GET

    def log_message(self, *_):
        pass


@pytest.fixture
def hub(monkeypatch, tmp_path):
    with ThreadingHTTPServer(("127.0.0.1", 0), Hub) as server:
        server.asked, server.revisions = [], {PINNED, LATEST}
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        address = f"http://127.0.0.1:{server.server_port}"
        server.environment = {"HF_ENDPOINT": address, "HF_HOME": str(tmp_path), "WORDCUE_MODELS": str(tmp_path / "m")}
        monkeypatch.setattr(constants, "ENDPOINT", address)
        monkeypatch.setattr(constants, "HF_HUB_CACHE", str(tmp_path / "hub"))
        monkeypatch.setattr(constants, "HF_HUB_DISABLE_TELEMETRY", False)
        monkeypatch.setattr("huggingface_hub.file_download.hf_hub_url", _url_on(address))
        yield server
        server.shutdown()


def _url_on(address):
    return lambda repo_id, filename, revision, **_: f"{address}/{repo_id}/resolve/{revision}/{filename}"


def wordcue(hub, *arguments):
    command = [sys.executable, "-c", "from wordcue_cli.main import run; run()", *map(str, arguments)]
    return subprocess.run(command, env=os.environ | hub.environment, capture_output=True, text=True)


@pytest.mark.parametrize("model", [MODEL, "some/model"])
def test_the_hub_is_asked_once_and_told_nothing(hub, model):
    folder = download(model, ignore_progress)
    hub.asked.clear()
    assert download(model, ignore_progress) == download(model, ignore_progress, ["config.json"]) == folder
    assert not hub.asked and constants.HF_HUB_DISABLE_TELEMETRY


@pytest.mark.parametrize(("served", "taken"), [({PINNED, LATEST}, PINNED), ({LATEST}, LATEST)])
def test_the_pinned_revision_is_taken_wherever_it_is_served(hub, served, taken):
    hub.revisions = served
    assert download(MODEL, ignore_progress).name == taken


def test_a_part_of_a_download_is_not_taken_for_the_whole(hub):
    download(MODEL, ignore_progress, ["config.json"])
    assert (download(MODEL, ignore_progress) / "model.safetensors").exists()


def test_a_damaged_download_is_fetched_again(hub):
    (weights := download(MODEL, ignore_progress) / "model.safetensors").write_bytes(bytes(7))
    download(MODEL, ignore_progress, verify=True)
    assert weights.read_bytes() == FILES["model.safetensors"]


def test_a_download_is_announced_when_stderr_is_no_terminal(hub, sample, tmp_path):
    result = wordcue(hub, sample, "--translate", "-o", tmp_path / "out.srt")
    assert result.stderr.count(f"Downloading {MODEL} (3.1 GB)") == 1


@pytest.mark.parametrize("options", [["--language", "zulu"], ["--language", "ja", "--backend", "parakeet"]])
def test_a_job_that_will_be_refused_downloads_nothing(hub, sample, tmp_path, options):
    result = wordcue(hub, sample, *options, "-o", tmp_path / "out.srt")
    assert (result.returncode, hub.asked) == (2, []) and "doesn't know" in result.stderr


@pytest.mark.parametrize(("status", "way_out"), [(403, "hf auth login"), (503, "connection")])
def test_a_refusal_is_told_from_a_failure(monkeypatch, status, way_out):
    response = Mock(status_code=status, headers={})
    monkeypatch.setattr("huggingface_hub.snapshot_download", Mock(side_effect=HfHubHTTPError("No", response=response)))
    with pytest.raises(WordcueError, match=rf"^some/model: [^\n]*{way_out}[^\n]*$"):
        download("some/model", ignore_progress)
