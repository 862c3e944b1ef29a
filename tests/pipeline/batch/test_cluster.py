import os
import re
import secrets
import signal
import socket
import subprocess
import sys
import tempfile
from contextlib import suppress
from importlib.util import find_spec
from pathlib import Path

import pytest

from tests.scripted import Controls, start_wordcue, wait_until, write_speech

pytestmark = pytest.mark.skipif(not find_spec("ray"), reason="needs the ray extra")


def unused_port():
    with socket.create_server(("127.0.0.1", 0)) as listener:
        return listener.getsockname()[1]


@pytest.fixture(scope="module")
def backend(tmp_path_factory):
    with pytest.MonkeyPatch.context() as monkeypatch:
        yield Controls(tmp_path_factory.mktemp("controls")).install(monkeypatch)


@pytest.fixture(scope="module")
def address(backend):
    """A cluster of one node with two cores, which talks to nothing but loopback."""
    # Not under pytest's folder, whose paths are too long for Ray's sockets.
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as home, pytest.MonkeyPatch.context() as monkeypatch:
        # Without this file a Ray head asks the cloud providers' metadata addresses, even with statistics off.
        Path(home, "ray_bootstrap_config.yaml").write_text("{}")
        monkeypatch.setenv("RAY_USAGE_STATS_ENABLED", "0")
        monkeypatch.setenv("RAY_USAGE_STATS_REPORT_URL", "nowhere")  # a head reports even that statistics are off
        monkeypatch.setenv("RAY_ENABLE_WINDOWS_OR_OSX_CLUSTER", "0")  # on any system: use the loopback address
        monkeypatch.setenv("RAY_AUTH_MODE", "token")
        monkeypatch.setenv("RAY_AUTH_TOKEN", secrets.token_hex())
        port, log = unused_port(), Path(home, "log")
        options = f"--head --block --node-ip-address=127.0.0.1 --port={port} --num-cpus=2 --num-gpus=0"
        options += " --include-dashboard=false --disable-usage-stats --object-store-memory=100000000"
        command = [sys.executable, "-u", "-m", "ray.scripts.scripts", "start", *options.split(), f"--temp-dir={home}/r"]
        env = os.environ | {"HOME": home, "RAY_TMPDIR": home, "WORDCUE_TRANSCRIPTS": f"{home}/transcripts"}
        with log.open("w") as output:
            head = subprocess.Popen(command, cwd=home, env=env, stdout=output, stderr=output, start_new_session=True)
        try:
            wait_until(lambda: "Ray runtime started" in log.read_text() or head.poll() is not None, 120)
            assert head.poll() is None, log.read_text()
            yield f"127.0.0.1:{port}"
        finally:
            with suppress(ProcessLookupError):
                os.killpg(head.pid, signal.SIGKILL)
            head.wait()


def contents(folder):
    return {path.relative_to(folder): path.read_bytes() for path in Path(folder).rglob("*.*")}


def test_a_cluster_that_loses_a_worker_writes_what_one_process_does(wordcue, backend, address):
    for number in range(6):
        write_speech(Path(f"v/{number % 2}/{number}.wav"), 6 + number)
    Path("v/broken.mp4").write_text("not a video")
    Path("terms.txt").write_text("Zoë\n")
    Path("mine.toml").write_text('extends = "default"\n[rules]\nmax_lines = 1\n')
    options = ["v", "-f", "srt,json", "--glossary", "terms.txt", "--preset", "mine.toml"]
    with backend.holding(after=1):
        process = start_wordcue(*options, "-d", "ray", "--backend", "scripted", "--ray", address, "--ray-cpus", 1)
        wait_until(lambda: len(set(backend.pids("windows")[1:])) == 2, 120)
        os.kill(backend.pids("windows")[-1], signal.SIGKILL)
        wait_until(lambda: len(backend.pids("loads")) == 3, 120)
    report = process.communicate()[1]
    assert process.returncode == 1 and "6 captioned, 0 skipped as finished, 1 failed" in report, report
    assert len(backend.pids("loads")) == len(set(backend.pids("loads"))) == 3
    wordcue(*options, "-d", "here")
    assert contents("ray") == contents("here") and len(contents("ray")) == 12


def test_a_file_that_kills_every_worker_is_given_up(wordcue, address):
    write_speech(Path("a.wav")), write_speech(Path("b.wav"))
    Path("b.srt").touch()
    process = start_wordcue(".", "--language", "eo", "--backend", "scripted", "--ray", address)
    report = process.communicate()[1]
    assert process.returncode == 1 and re.search(r"a\.wav: 3 workers were lost.*1 skipped.*1 failed", report, re.S)


def test_a_wrong_address_is_one_line_and_starts_no_cluster(wordcue, monkeypatch):
    monkeypatch.setattr("ray.init", lambda *_, **__: pytest.fail("Ray was given the address"))
    monkeypatch.setenv("RAY_ADDRESS", "local")
    write_speech(Path("a.wav"))
    assert [wordcue("a.wav", "--ray", address).exit_code for address in ("local", "auto")] == [2, 2]
    with socket.socket() as not_listening:
        not_listening.bind(("127.0.0.1", 0))
        result = wordcue("a.wav", "--ray", f"127.0.0.1:{not_listening.getsockname()[1]}")
    assert result.exit_code == 1 and result.stderr.startswith("wordcue: Can't join a Ray cluster")
