"""Transcripts to edit, and a tab that is driven as a user would."""

import re
from dataclasses import replace

from wordcue.core.model import Origin, Speaker, Transcript, Word
from wordcue.formats.transcript_json import read_saved
from wordcue.media.probe import probe
from wordcue.media.source import Source
from wordcue.pipeline import cache

PATIENCE_MS = 20_000
LINES = (
    ("1", 400, "We met Shivon in Cork today."),
    ("2", 3500, "Did Shivon bring the maps, or did she leave them on the train?"),
    ("1", 9500, "She brought them."),
)


def spoken(lines=LINES, language="en", step_ms=300):
    """Each line is one cue."""
    words = []
    for voice, start_ms, line in lines:
        for text in line.split():
            words.append(Word(text, start_ms, start_ms + step_ms, 0.4 if text == "Shivon" else 1.0, speaker=voice))
            start_ms += step_ms
        words[-1] = replace(words[-1], ends_cue=True)
    speakers = tuple(map(Speaker, dict.fromkeys(voice for voice, _, _ in lines)))
    return Transcript(tuple(words), language, backend="test", speakers=speakers)


def put_in_cache(media, transcript, tracks=(1,), task="transcribe"):
    """As if `media` had been captioned."""
    entries, info = cache.MediaCache(Source(media)), probe(Source(media))
    origin = Origin(entries.key, tracks, task)
    transcript = replace(transcript, origin=origin, picture=info.picture, duration_ms=info.duration_ms)
    cache.store(entries.path(origin), transcript)


def saved_texts(path):
    return [cue.text.replace("\n", " ") for cue in read_saved(path)[1].cues]


class Tab:
    def __init__(self, page):
        from playwright.sync_api import expect

        expect.set_options(timeout=PATIENCE_MS)
        self.page, self.expect, self.cues = page, expect, page.locator("#cues .text")

    def word(self, text, nth=0):
        return self.page.locator("#cues .word").filter(has_text=re.compile(f"^{re.escape(text)}$")).nth(nth)

    def button(self, name):
        return self.page.get_by_role("button", name=name, exact=True)

    def press(self, *keys):
        for key in keys:
            self.page.keyboard.press(key)
            self.settle()

    def type(self, text):
        self.page.keyboard.type(text)
        self.settle()

    def settle(self):
        self.expect(self.page.locator("#saved")).not_to_have_text("Saving…")

    def shows(self, *texts):
        self.expect(self.cues).to_have_text(list(texts))
        self.settle()

    def wait(self, condition):
        """The page's policy forbids the `eval` that Playwright's own waiting uses."""
        self.page.evaluate(f"""() => new Promise((done, fail) => {{
            setTimeout(() => fail(new Error("It never came to pass.")), {PATIENCE_MS});
            const look = () => ({condition}) ? done() : setTimeout(look, 20);
            look();
        }})""")

    def position_s(self):
        return self.page.evaluate("video.currentTime")

    def drag(self, from_ms, to_ms, *, on_words=False):
        self.wait("wave.dataset.msPerPx")
        self.page.evaluate("new Promise(requestAnimationFrame)")
        box, view = self.page.locator("#wave").bounding_box(), self.page.evaluate("({...wave.dataset})")
        y = box["y"] + (box["height"] - 10 if on_words else box["height"] / 2)
        start, end = (box["x"] + (ms - float(view["start"])) / float(view["msPerPx"]) for ms in (from_ms, to_ms))
        self.page.mouse.move(start, y)
        self.page.mouse.down()
        self.page.mouse.move(end, y, steps=3)
        self.page.mouse.up()
        self.settle()

    def export(self, kind, name=None):
        if not self.page.locator("#export").is_visible():
            self.button("Export").click()
        self.page.get_by_label("Format").select_option(kind)
        if name:
            self.page.get_by_label("File name").fill(name)
        self.page.locator("#export-go").click()
        news = self.page.locator("#export-news")
        self.expect(news).to_have_text(re.compile(r"Wrote|\.$"), timeout=5 * PATIENCE_MS)
        return news.inner_text()
