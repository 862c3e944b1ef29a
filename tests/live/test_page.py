"""The page for OBS, in Chromium."""

import shutil

import pytest
import requests

from wordcue import Word
from wordcue.hosts.live_page import LivePage
from wordcue.pipeline.jobs import Job
from wordcue.pipeline.listening import LiveCues
from wordcue.speech.live.hearing import Hearing

JOB = Job.among({"overrides": {"colour": "#00FF00", "font": "Montserrat Black"}})


@pytest.fixture
def server():
    with LivePage(0, JOB.caption.load_preset()) as page:
        yield page


def test_words_show_as_text_in_the_presets_look_and_go_with_the_speech(server):
    if not (chromium := shutil.which("chromium")):
        pytest.skip("needs chromium on PATH")
    from playwright.sync_api import expect, sync_playwright

    cues = LiveCues(JOB)
    with sync_playwright() as playwright:
        quiet = ["--disable-background-networking", "--disable-component-update", "--disable-quic"]
        page = playwright.chromium.launch(executable_path=chromium, args=quiet).new_page()
        page.goto(server.address)
        server.show(cues.add(Hearing(900, (Word("<b>Hello</b>", 0, 400),), (Word("there", 400, 800),)), []))
        expect(page.locator("#captions")).to_have_text("<b>Hello</b> there", timeout=30_000)
        expect(page.locator(".provisional")).to_have_text("there")
        expect(page.locator("#captions")).to_have_css("color", "rgb(0, 255, 0)")
        expect(page.locator("#captions")).to_have_css("font-weight", "900")
        assert page.evaluate("document.fonts.load('9px look').then((fonts) => fonts.length)") == 1
        expect(page.locator("body")).to_have_css("background-color", "rgba(0, 0, 0, 0)")
        server.show(cues.add(Hearing(9000, (Word("there.", 400, 800),)), []))
        expect(page.locator("#captions")).to_be_empty(timeout=30_000)


def test_only_the_printed_address_is_answered_and_it_lasts(server):
    def status(address, **headers):
        with requests.Session() as session:
            session.trust_env = False
            return session.get(address, headers=headers).status_code

    assert status(server.address) == 200
    assert status(server.address.replace(server.secret, "guess")) == 403
    assert status(server.address, Host="captions.example") == status(server.address, Origin="null") == 403
    assert status(server.address + "__init__.py") == 404
    with LivePage(0, JOB.caption.load_preset()) as again:
        assert again.secret == server.secret
