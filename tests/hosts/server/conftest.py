import os
import re
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from subprocess import Popen

import pytest

from tests.scripted import start_wordcue, wait_until, write_speech

for package in ("fastapi", "uvicorn", "python_multipart", "openai", "requests"):
    pytest.importorskip(package)

import openai  # noqa: E402
import requests  # noqa: E402


@dataclass
class Server:
    process: Popen
    port: int
    folder: Path  # its temporary files and its transcript cache

    @property
    def url(self):
        return f"http://127.0.0.1:{self.port}"

    def client(self, key="unused"):
        return openai.OpenAI(base_url=f"{self.url}/v1", api_key=key, max_retries=0)

    def bazarr(self, route, pcm, headers=None, **params):
        """As its Whisper provider calls."""
        params = {"encode": "false"} | params
        return requests.post(f"{self.url}/{route}", params=params, files={"audio_file": pcm}, headers=headers)

    def wait_for_requests(self, count):
        wait_until(lambda: requests.get(f"{self.url}/status").json()["requests"] == count)

    def leftovers(self):
        return [path for path in self.folder.rglob("*") if path.is_file() or path.name.startswith("wordcue-")]


@pytest.fixture(scope="session")
def serving(tmp_path_factory):
    @contextmanager
    def serve(*args):
        folder = tmp_path_factory.mktemp("server")
        env = os.environ | {"TMPDIR": str(folder), "WORDCUE_TRANSCRIPTS": str(folder / "cache")}
        with start_wordcue("serve", "--port", 0, *args, env=env) as process:
            try:
                line = process.stderr.readline()
                port = re.match(r"Listening on http://127\.0\.0\.1:(\d+)", line)
                assert port, line
                yield Server(process, int(port[1]), folder)
            finally:
                process.kill()

    return serve


@pytest.fixture(scope="module")
def server(serving, backend):
    with serving("--backend", "scripted", "--max-upload", 3, "--max-requests", 12) as server:
        yield server


@pytest.fixture(scope="session")
def clip(tmp_path_factory):
    return write_speech(tmp_path_factory.mktemp("clip") / "clip.wav", 6)
