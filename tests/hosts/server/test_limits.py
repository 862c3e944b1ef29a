"""Who is let in, what a request can reach, and what happens under load."""

import asyncio
import signal
import socket
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing

import openai
import pytest
import requests
import uvicorn
from click.testing import CliRunner
from starlette.exceptions import HTTPException
from starlette.requests import Request
from starlette.responses import Response

import wordcue
from tests.scripted import speech_pcm, wait_until, write_speech
from wordcue.hosts.server import Settings, connections, listen, uploads
from wordcue_cli.main import main


def send(server, pcm, *, hold_back=0):
    """A request to /asr on a connection that the test can drop."""
    request = requests.Request("POST", server.url, files={"audio_file": pcm}).prepare()
    head = "".join(f"{name}: {value}\r\n" for name, value in request.headers.items())
    connection = socket.create_connection(("127.0.0.1", server.port))
    connection.sendall(f"POST /asr?encode=false HTTP/1.1\r\nHost: localhost\r\n{head}\r\n".encode())
    connection.sendall(request.body[: len(request.body) - hold_back])
    return connection


@pytest.mark.parametrize(
    "headers",
    [
        {"Origin": "https://example.com"},
        {"Origin": "http://localhost:3000"},
        {"Sec-Fetch-Site": "cross-site"},
        {"Host": "rebound.example:9000"},
        {"Host": "127.0.0.1.example"},
    ],
)
def test_a_web_page_is_refused(server, backend, headers):
    before = backend.pids("windows")
    assert server.bazarr("asr", speech_pcm(3), headers).status_code == 403
    assert requests.get(f"{server.url}/status", headers=headers).status_code == 403
    assert backend.pids("windows") == before


@pytest.mark.parametrize("host", ["LocalHost:9000", "[::1]:9000", "[::1]", "host.docker.internal:9000"])
def test_this_machines_names_are_answered(server, host):
    assert requests.get(f"{server.url}/status", headers={"Host": host}).ok


def test_a_key_is_taken_as_a_token_or_a_password(serving, backend, clip):
    with serving("--backend", "scripted", "--api-key", "sesame") as server:
        assert server.client("sesame").audio.transcriptions.create(model="any", file=clip).text
        with pytest.raises(openai.AuthenticationError):
            server.client("wrong").audio.transcriptions.create(model="any", file=clip)
        for headers in ({}, {"Authorization": "Bearer sésame"}, {"Authorization": "Basic !"}):
            answer = server.bazarr("asr", speech_pcm(3), headers)
            assert (answer.status_code, answer.content) == (401, b"")
        assert requests.get(f"http://bazarr:sesame@127.0.0.1:{server.port}/status", headers={"Host": "nas"}).ok


@pytest.mark.parametrize("host", ["0.0.0.0", "::"])
def test_another_address_needs_a_key_or_a_choice(monkeypatch, host):
    monkeypatch.setattr(socket, "create_server", lambda address, family: address[0])
    result = CliRunner().invoke(main, ["serve", "--host", host], env={"WORDCUE_API_KEY": None})
    assert result.exit_code == 2 and "--no-auth" in result.stderr
    assert listen(host, 0, Settings(api_key="sesame")) == listen(host, 0, Settings(open_to_network=True)) == host


def test_an_empty_key_starts_no_server(server):
    result = CliRunner().invoke(main, ["serve", "--port", str(server.port)], env={"WORDCUE_API_KEY": ""})
    assert result.exit_code == 2 and "WORDCUE_API_KEY is empty" in result.stderr


def test_a_port_in_use_is_one_line(server):
    result = CliRunner().invoke(main, ["serve", "--port", str(server.port)])
    assert result.exit_code == 1 and result.stderr.startswith("wordcue: Can't listen on 127.0.0.1")


def test_a_request_names_no_path_and_no_model(server, backend, clip, tmp_path):
    loads, other = backend.pids("loads"), write_speech(tmp_path / "other.wav", 3)
    assert requests.post(f"{server.url}/v1/audio/transcriptions", files={"file": (None, str(clip))}).status_code == 400
    assert server.bazarr("asr", bytes(32_000), video_file=str(clip)).content == b""
    kept = other.read_bytes()
    assert server.client().audio.transcriptions.create(model="missing", file=(str(other), clip.read_bytes())).text
    assert (backend.pids("loads"), other.read_bytes()) == (loads, kept)


@pytest.mark.parametrize("name", ["list.m3u8", "list.ffconcat"])
def test_an_uploaded_playlist_opens_nothing_else(server, backend, clip, ffmpeg, tmp_path, name):
    private = tmp_path / "private.ts"
    ffmpeg("-i", clip, private)
    playlist = tmp_path / name
    hls = f"#EXTM3U\n#EXT-X-TARGETDURATION:6\n#EXTINF:6,\n{private}\n#EXT-X-ENDLIST\n"
    playlist.write_text(hls if name.endswith("m3u8") else "ffconcat version 1.0\nfile private.ts\n")
    assert wordcue.caption(playlist, backend="scripted").cues  # a user's own playlist is followed
    before = backend.pids("windows")
    with pytest.raises(openai.BadRequestError, match="is not audio or video"):
        server.client().audio.transcriptions.create(model="any", file=playlist)
    assert server.bazarr("asr", (name, playlist.read_bytes()), encode="true").status_code == 400
    assert backend.pids("windows") == before
    with pytest.raises(wordcue.WordcueError):  # even where the other file lies right beside it
        wordcue.caption(wordcue.Source(playlist, untrusted=True), backend="scripted", cache=False)


def test_the_size_limit_holds_without_a_stated_length(server):
    head = b'--b\r\nContent-Disposition: form-data; name="audio_file"; filename="a"\r\n\r\n'
    body = iter([head, *[bytes(100_000)] * 40])
    answer = requests.post(f"{server.url}/asr", data=body, headers={"Content-Type": "multipart/form-data; boundary=b"})
    assert (answer.status_code, answer.content, server.leftovers()) == (413, b"", [])


def test_a_small_file_that_plays_for_days_is_refused(server, ffmpeg, tmp_path):
    ffmpeg(
        "-f", "lavfi", "-i", "anullsrc=r=100:cl=mono", "-t", 25 * 3600, "-frame_size", 60_000, tmp_path / "long.flac"
    )
    for route in ("asr", "detect-language"):
        assert server.bazarr(route, (tmp_path / "long.flac").read_bytes(), encode="true").status_code == 413


@pytest.mark.parametrize("earlier", [b"", b"GET / HTTP/1.1\r\nHost: localhost\r\n\r\n"])
def test_a_half_sent_header_is_timed_out_but_a_slow_answer_is_not(monkeypatch, earlier):
    monkeypatch.setattr(connections, "HEADER_S", 0.05)

    async def slow_app(scope, receive, send):
        await asyncio.sleep(0.2)
        await Response("whole")(scope, receive, send)

    async def call():
        config = uvicorn.Config(slow_app, log_config=None, timeout_keep_alive=1000)
        ours, theirs = socket.socketpair()
        ours.sendall(earlier + b"GET / HTTP/1.1\r\nHo")
        protocol = connections.TimedProtocol(config, uvicorn.server.ServerState(), {})
        await asyncio.get_running_loop().connect_accepted_socket(lambda: protocol, theirs)
        reader, writer = await asyncio.open_connection(sock=ours)
        with closing(writer):
            return await asyncio.wait_for(reader.read(), 30)

    assert asyncio.run(call()).endswith(b"whole") == bool(earlier)


def test_a_stalled_upload_gives_up_its_place(monkeypatch):
    monkeypatch.setattr(uploads, "STALL_S", 0.05)
    scope = {"type": "http", "headers": [(b"content-type", b"multipart/form-data; boundary=b")]}

    async def upload():
        async with uploads.spooled(Request(scope, asyncio.Event().wait), "file", 1):
            pass

    with pytest.raises(HTTPException, match="408"):
        asyncio.run(upload())


def test_twenty_clients_each_get_their_own_answer_or_a_refusal(server, backend, tmp_path):
    lengths_s = [2 + number / 10 for number in range(20)]
    with ThreadPoolExecutor(20) as pool, backend.holding():
        calls = [pool.submit(server.bazarr, "asr", speech_pcm(seconds)) for seconds in lengths_s]
        wait_until(lambda: sum(call.done() for call in calls) == 8)
    answers = [call.result() for call in calls]
    assert sorted(answer.status_code for answer in answers) == [200] * 12 + [429] * 8
    for seconds, answer in zip(lengths_s, answers, strict=True):
        own = wordcue.caption(write_speech(tmp_path / "own.wav", seconds), backend="scripted") if answer.ok else None
        assert answer.text == (own.text("srt") if own else "")
    assert len({answer.text for answer in answers if answer.ok}) > 6
    assert server.leftovers() == []


def test_a_client_that_leaves_cancels_its_job(server, backend):
    with backend.holding() as begun:
        with send(server, speech_pcm(80)):
            wait_until(begun)
            assert server.leftovers()
        server.wait_for_requests(0)
        assert server.leftovers() == []
    assert server.bazarr("asr", speech_pcm(3)).ok
    assert begun() <= 3  # the two windows in hand, and the new request's


def test_a_client_that_leaves_mid_upload_leaves_nothing(server):
    with send(server, speech_pcm(20), hold_back=1000):
        wait_until(server.leftovers)
    server.wait_for_requests(0)
    assert server.leftovers() == []


def test_uploads_go_even_after_kill_9(serving, backend):
    with serving("--backend", "scripted") as server, send(server, speech_pcm(20), hold_back=1000):
        wait_until(server.leftovers)
        server.process.kill()
        wait_until(lambda: not list(server.folder.glob("wordcue-*")))


@pytest.mark.parametrize("stop", [signal.SIGTERM, signal.SIGHUP])
def test_stopping_the_server_gives_bazarr_no_body_and_removes_uploads(serving, backend, stop):
    with serving("--backend", "scripted") as server, backend.holding() as begun:
        with send(server, speech_pcm(20)) as working, send(server, speech_pcm(3), hold_back=1000) as uploading:
            wait_until(begun)
            server.wait_for_requests(2)
            server.process.send_signal(stop)
            for connection in (working, uploading):
                answer = connection.makefile("rb").read()
                assert answer.startswith(b"HTTP/1.1 503") and answer.endswith(b"\r\n\r\n")
        assert server.process.wait(20) == 0
        assert "Traceback" not in server.process.stderr.read()
        assert server.leftovers() == []
