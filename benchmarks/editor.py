"""How soon the editor opens a two-hour film from the cache, and answers typing, splitting and dragging.

    python -m benchmarks.editor MEDIA WORDS.json

The media and its transcript are repeated to two hours. Opening is from the start of the command to the first cue on
screen, in a browser that is running. An answer is from the key or the drop to the frame after the edit is on disk.
"""

import os
import shutil
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from dataclasses import replace
from pathlib import Path

import click
from playwright.sync_api import Page, sync_playwright

from tests.hosts.editor.driving import Tab, put_in_cache
from wordcue.formats.transcript_json import read_transcript

FILM_MS = 2 * 3600 * 1000
FILE = click.Path(exists=True, dir_okay=False, path_type=Path)
QUIET = "--disable-gpu --disable-quic --disable-background-networking --disable-component-update --disable-sync"
STOPWATCH = """() => {
    window.answer = new Promise((done, fail) => {
        setTimeout(() => fail(new Error("No edit was saved.")), 10000);
        let began;
        for (const name of ["keydown", "pointerup"]) addEventListener(name, (event) => began = event.timeStamp, true);
        new MutationObserver((_, observer) => {
            if (saved.textContent !== "Saved") return;
            observer.disconnect();
            requestAnimationFrame(() => setTimeout(() => done(performance.now() - began)));
        }).observe(saved, {childList: true});
    });
}"""


def make_film(media: Path, words: Path, folder: Path) -> tuple[Path, int]:
    film, heard = folder / f"film{media.suffix}", read_transcript(words)
    looped = ["-stream_loop", "-1", "-i", str(media), "-t", str(FILM_MS // 1000), "-c", "copy", str(film)]
    subprocess.run(["ffmpeg", "-v", "error", "-nostdin", *looped], check=True)
    length_ms = heard.duration_ms or heard.words[-1].end_ms
    repeated = tuple(
        replace(word, start_ms=word.start_ms + offset_ms, end_ms=word.end_ms + offset_ms)
        for offset_ms in range(0, FILM_MS - length_ms, length_ms)
        for word in heard.words
    )
    put_in_cache(film, replace(heard, words=repeated, shots_ms=tuple(range(5000, FILM_MS, 5000))))
    return film, len(repeated)


def answer_ms(page: Page, act: Callable[[], object]) -> float:
    page.evaluate(STOPWATCH)
    act()
    return float(page.evaluate("answer"))


def time_answers(tab: Tab, rounds: int) -> dict[str, list[float]]:
    page, times = tab.page, {"typing": [], "splitting": [], "dragging": []}
    page.evaluate("cues.scrollTop = cues.scrollHeight / 2")
    page.wait_for_timeout(300)
    tab.cues.nth(10).click()
    for _ in range(rounds):
        while page.locator(".chosen .word").count() < 4:
            tab.press("ArrowDown")
        tab.press("Escape")
        page.locator(".chosen .word").nth(2).click()
        times["splitting"].append(answer_ms(page, lambda: page.keyboard.press("Control+Enter")))
        times["typing"] += [answer_ms(page, lambda key=key: page.keyboard.press(key)) for key in "abc"]
        tab.press("Escape")
        minutes, seconds = (float(part) for part in page.input_value("#time-start").split(":")[-2:])
        start_ms = 1000 * (3600 * (page.input_value("#time-start").count(":") - 1) + 60 * minutes + seconds)
        times["dragging"].append(answer_ms(page, lambda at=start_ms: tab.drag(at + 6, at + 106)))
        tab.press("ArrowDown")
    return times


@click.command(help=__doc__)
@click.argument("media", type=FILE)
@click.argument("words", type=FILE)
@click.option("--rounds", default=8)
def main(media: Path, words: Path, rounds: int) -> None:
    with tempfile.TemporaryDirectory() as name, sync_playwright() as driver:
        os.environ.update(WORDCUE_TRANSCRIPTS=f"{name}/cache", WORDCUE_STATE=f"{name}/state")
        film, count = make_film(media, words, Path(name))
        browser = driver.chromium.launch(executable_path=shutil.which("chromium"), args=QUIET.split())
        for kind in ("from the cache", "with edits"):
            page = browser.new_page(viewport={"width": 1440, "height": 900})
            tab, started_s = Tab(page), time.perf_counter()
            command = [sys.executable, "-m", "wordcue_cli", "review", str(film), "--no-browser", "--port", "0"]
            with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL, text=True) as process:
                try:
                    page.goto(process.stdout.readline().strip(), wait_until="commit")
                    printed_s = time.perf_counter() - started_s
                    tab.wait("document.querySelector('.chosen')")
                    opened_s = time.perf_counter() - started_s
                    counts = f"{count} words, {page.inner_text('#counts')}"
                    print(f"opening {kind}: {opened_s:.2f} s (address after {printed_s:.2f} s); {counts}", flush=True)
                    for edit, times_ms in time_answers(tab, rounds).items() if kind == "from the cache" else ():
                        print(
                            f"{edit}: median {statistics.median(times_ms):.0f} ms, slowest {max(times_ms):.0f} ms",
                            flush=True,
                        )
                finally:
                    page.close()
                    process.terminate()


if __name__ == "__main__":
    main()
