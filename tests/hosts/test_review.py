"""The review page, and our WebVTT, in a real browser."""

import shutil

import pytest
from click.testing import CliRunner

from tests.formats.samples import MARKUP, captions, cue
from wordcue.core.model import Transcript, Word
from wordcue.formats.escapes import escape_srt
from wordcue.formats.reading import read_track
from wordcue.formats.transcript_json import dumps, read_transcript
from wordcue_cli.main import main

QUIET = "--disable-gpu --disable-quic --disable-background-networking --disable-component-update --disable-sync"
NAME = "a #1 <b> 100%?é"
HOSTILE = "</script><script>window.ran=1</script>"
WORDS = (
    Word("We", 500, 800),
    Word("met", 800, 1200),
    Word("Shivon", 1200, 1800, 0.3),
    Word("today.", 1800, 2400, ends_cue=True),
    Word(f"{HOSTILE}<img/src=x>", 5000, 9000, ends_cue=True),
    Word("Goodbye.", 10_000, 10_800, 0.4),
)


def wordcue(*arguments):
    return CliRunner().invoke(main, list(map(str, arguments)))


@pytest.fixture(scope="module")
def browser():
    playwright = pytest.importorskip("playwright.sync_api")
    if not (program := shutil.which("chromium")):
        pytest.skip("needs chromium on PATH")
    with playwright.sync_playwright() as driver:
        yield driver.chromium.launch(executable_path=program, args=QUIET.split())


@pytest.fixture
def tab(browser):
    errors = []
    with browser.new_context() as context:
        page = context.new_page()
        page.on("pageerror", lambda error: errors.append(error))
        page.on(
            "request", lambda request: request.url.startswith(("file:", "blob:", "data:")) or errors.append(request)
        )
        yield page
    assert errors == []


@pytest.fixture
def folder(tmp_path, sample):
    shutil.copy(sample, tmp_path / f"{NAME}.mp4")
    (tmp_path / "words.json").write_text(dumps(Transcript(WORDS, "en")))
    assert wordcue("review", tmp_path / f"{NAME}.mp4", "--transcript", tmp_path / "words.json").exit_code == 0
    return tmp_path


@pytest.fixture
def page(tab, folder):
    tab.goto((folder / f"{NAME}.review.html").as_uri())
    wait_for_video(tab)
    return tab


def wait_for_video(page):
    page.evaluate("new Promise(done => video.readyState ? done() : video.addEventListener('loadedmetadata', done))")


def position_s(page):
    return page.evaluate("video.currentTime")


def save(page, folder):
    with page.expect_download() as download:
        page.get_by_role("button", name="Save corrected SRT").click()
    download.value.save_as(folder / "saved.srt")
    return download.value.suggested_filename, folder / "saved.srt"


def test_a_correction_survives_a_reload_and_keeps_its_word_times(page, folder):
    page.keyboard.press("n")
    assert position_s(page) == pytest.approx(1.2, abs=0.01)
    page.keyboard.press("Enter")
    page.keyboard.type("Siobhán")
    page.reload()
    assert page.locator("li.edited .text").inner_text() == "We met Siobhán today."
    name, saved = save(page, folder)
    assert name.endswith(".corrected.srt")
    assert wordcue("render", folder / "words.json", "--edits", saved, "-o", folder / "new.json").exit_code == 0
    words = [(word.text, word.start_ms) for word in read_transcript(folder / "new.json").words[:4]]
    assert words == [("We", 500), ("met", 800), ("Siobhán", 1200), ("today.", 1800)]


def test_marks_are_visited_in_order_and_text_stays_text(page):
    visited = []
    for key in ("n", "n", "n", "n", "Shift+N"):
        page.keyboard.press(key)
        visited.append(page.locator(".visited").inner_text())
    assert visited == ["Shivon", WORDS[4].text, "Goodbye.", "Shivon", "Goodbye."]
    assert "the limit is 42" in page.locator("li.breach .notes").inner_text()
    assert page.locator("h1").inner_text() == f"{NAME}.mp4"
    assert (page.evaluate("window.ran"), page.locator("img").count()) == (None, 0)


def test_a_click_seeks_and_playing_lights_each_word(page):
    page.locator("#cues").get_by_text("met").click()
    assert position_s(page) == pytest.approx(0.8, abs=0.01)
    assert page.locator("#overlay .spoken").inner_text() == "met"
    page.keyboard.press("Escape")
    page.evaluate("video.muted = true")
    page.keyboard.press("Space")
    page.locator("#cues .spoken", has_text="today.").wait_for(timeout=20_000)


def test_typed_markup_line_breaks_removal_and_undo(page, folder):
    first, second, third = page.locator(".text").all()
    first.fill(MARKUP)
    first.press("Enter")
    first.press("Enter")
    page.keyboard.type("second line")
    second.fill("")
    third.fill("oops")
    page.locator(".undo").nth(2).click()
    _, saved = save(page, folder)
    assert [each.text for each in read_track(saved).cues] == [f"{MARKUP}\nsecond line", "Goodbye."]
    assert escape_srt(MARKUP) in saved.read_text("utf-8")
    assert "the limit is 42" in page.locator("li.edited .notes").first.inner_text()


def test_unedited_cues_are_saved_as_the_srt_writer_writes_them(page, folder):
    result = wordcue("render", folder / "words.json", "--media", folder / f"{NAME}.mp4", "-o", "-")
    assert save(page, folder)[1].read_text("utf-8") == result.stdout


def test_moved_media_can_be_chosen_again(tab, folder):
    (folder / f"{NAME}.mp4").rename(folder / "moved.mp4")
    tab.goto((folder / f"{NAME}.review.html").as_uri())
    tab.locator("#no-video").wait_for()
    tab.locator("#picker").set_input_files(folder / "moved.mp4")
    tab.locator("#no-video").wait_for(state="hidden")
    assert tab.evaluate("video.duration") > 10


def test_the_page_replaces_nothing_unasked(folder):
    arguments = ("review", folder / f"{NAME}.mp4", "--transcript", folder / "words.json")
    assert "already exists" in wordcue(*arguments).stderr
    assert wordcue(*arguments, "--force").exit_code == 0
    assert wordcue(*arguments, "--force", "-o", folder / f"{NAME}.mp4").exit_code == 2


def test_chromium_parses_our_webvtt(tab):
    result = captions(cue("one _ two|three", 3_599_500), cue(f"_ {MARKUP}", 3_602_000), position="top")
    cues = tab.evaluate(
        """async (text) => {
            const track = document.body.appendChild(document.createElement("video")).appendChild(
                Object.assign(document.createElement("track"), {src: URL.createObjectURL(new Blob([text]))}));
            track.track.mode = "hidden";
            await new Promise((onload, onerror) => Object.assign(track, {onload, onerror}));
            return [...track.track.cues].map((cue) => {
                const nodes = [...cue.getCueAsHTML().childNodes];
                return {
                    times: [cue.startTime, cue.endTime, cue.line],
                    stamps: nodes.filter((node) => node.target === "timestamp").map((node) => node.data),
                    words: nodes.filter((node) => node.tagName === "SPAN").map((node) => node.textContent),
                };
            });
        }""",
        result.text("vtt", karaoke=True),
    )
    assert cues[0] == {
        "times": [3599.5, 3601.1, 6],
        "stamps": ["01:00:00.300", "01:00:00.700"],
        "words": ["one", "two", "three"],
    }
    assert cues[1]["stamps"][0] == "01:00:02.400"
    assert [word.replace("\u2060", "") for word in cues[1]["words"]] == MARKUP.split()
