import shutil
from contextlib import ExitStack

import pytest

from tests.hosts.editor.driving import PATIENCE_MS, Tab, put_in_cache, spoken
from wordcue.hosts.editor import Editor, Request
from wordcue.pipeline.jobs import Job

# Twelve seconds: red, then blue from 3 s, then green from 9 s.
PICTURE = ";".join(f"color={c}:s=160x90:r=25:d={s}[{c}]" for c, s in (("red", 3), ("blue", 6), ("green", 3)))


@pytest.fixture(scope="session")
def film(tmp_path_factory, ffmpeg):
    path = tmp_path_factory.mktemp("film") / "film.mp4"
    picture = f"{PICTURE};[red][blue][green]concat=3"
    ffmpeg("-f", "lavfi", "-i", picture, "-f", "lavfi", "-i", "sine=d=12:r=16000", "-preset", "ultrafast", path)
    return path


@pytest.fixture
def media(tmp_path, film):
    (tmp_path / "shoot").mkdir()
    path = shutil.copy(film, tmp_path / "shoot" / "talk.mp4")
    put_in_cache(path, spoken())
    return path


@pytest.fixture
def serve():
    with ExitStack() as stack:

        def serve(media=None, transcript=None, **options):
            request = Request(Job.among(options), media, transcript, "preset" in options)
            return stack.enter_context(Editor(request, 0))

        yield serve


@pytest.fixture
def visit(browser):
    """Opens an address in a tab. No tab may fail, or ask anything of another host."""
    faults = []
    with browser.new_context() as context:
        context.on("weberror", lambda error: faults.append(error.error))
        context.on("console", lambda line: "Content Security" in line.text and faults.append(line.text))
        context.on(
            "request", lambda request: request.url.startswith(("http://127.0.0.1:", "data:")) or faults.append(request)
        )

        context.set_default_timeout(PATIENCE_MS)

        def visit(address):
            page = context.new_page()
            page.goto(address)
            return Tab(page)

        yield visit
    assert faults == []


@pytest.fixture
def tab(visit, serve, media):
    tab = visit(serve(media).address)
    tab.expect(tab.cues).to_have_count(3)
    return tab
