"""An editor's whole jobs, done through the page in Chromium, and the files that come of them."""

import re
import shutil

import av
import pytest

import wordcue
from tests.hosts.editor.driving import LINES, put_in_cache, saved_texts, spoken
from wordcue.core.model import Transcript, Word
from wordcue.formats.reading import read_track
from wordcue.formats.transcript_json import read_saved
from wordcue.pipeline.cache import cache_folder

FIRST, SECOND, THIRD = (line for _, _, line in LINES)


def saved(media):
    return read_saved(media.with_suffix(".edits.json"))[1]


def test_proofreading_by_keyboard_alone(tab, media):
    tab.press("F8")
    assert tab.position_s() == pytest.approx(1.0, abs=0.01)
    tab.type("Siobhán")
    tab.press("Escape", "Control+i", "ArrowDown", *["ArrowRight"] * 5, "Control+Enter")
    tab.shows(
        FIRST.replace("Shivon", "Siobhán"), "Did Shivon bring the maps,", "or did she leave them on the train?", THIRD
    )
    tab.press("Alt+ArrowUp", "F8", "Control+k", "ArrowDown", "ArrowDown", "Control+d", "Control+s")
    tab.expect(tab.page.get_by_label("Format")).to_be_focused()
    tab.press("Tab", "Enter")
    tab.expect(tab.page.locator("#export-news")).to_contain_text("Wrote")

    written = media.with_suffix(".srt").read_text()
    assert re.findall(r"--> .*\n(.*)", written) == [
        "We met <i>Siobhán</i> in Cork today.",
        "Did Shivon bring the maps, or",
        "did she leave them on the train?",
    ]
    rendered = wordcue.render(media.with_suffix(".edits.json"))
    assert rendered.text("srt") == written
    assert [(w.start_ms, w.end_ms) for w in rendered.transcript.words] == [
        (w.start_ms, w.end_ms) for w in spoken().words[:-3]
    ]
    tab.expect(tab.page.locator("#counts")).to_contain_text("0 doubtful")


def test_space_after_a_click_plays_and_never_types(tab, media):
    tab.word("met").click()
    tab.type("saw")
    tab.word("Cork").click()
    assert tab.position_s() == pytest.approx(1.6, abs=0.01)
    tab.press("Space")
    tab.wait("video.currentTime > 1.8")
    tab.press("Space")
    tab.wait("video.paused")
    tab.word("She").dblclick(position={"x": 1, "y": 8})
    tab.type("Yes. ")
    tab.press("End", "Enter")
    tab.type("All of them.")
    assert saved(media).cues[2].text == f"Yes. {THIRD}\nAll of them."
    tab.press("Control+z")
    tab.shows(FIRST.replace("met", "saw"), SECOND, THIRD)
    assert saved_texts(media.with_suffix(".edits.json")) == [FIRST.replace("met", "saw"), SECOND, THIRD]


def test_retiming_by_dragging_snaps_to_cuts_and_words(tab, media):
    tab.wait("wave.dataset.peaks > 2000 && !looking.textContent")
    tab.drag(3520, 3030)
    tab.word("We").click()
    tab.drag(2700, 2230)
    tab.drag(1010, 1130, on_words=True)
    tab.page.get_by_label("Cue in").fill("0,2")
    tab.press("Enter", "ArrowUp")
    first, second, _ = saved(media).cues
    assert (first.start_ms, first.end_ms, second.start_ms) == (240, 2200, 3000)
    assert first.words[2].start_ms == pytest.approx(1120, abs=15) and first.words[1].end_ms == 1000


def test_another_preset_keeps_every_correction_and_undo_covers_everything(tab, media):
    page = tab.page
    tab.press("Control+f")
    tab.type("shivon")
    tab.expect(page.locator("#found")).to_have_text("2 matches")
    page.get_by_label("Replace with").fill("$1 <b>")
    tab.button("Replace all").click()
    tab.expect(page.locator("#found")).to_have_text("0 matches")
    tab.word("brought").click()
    tab.press("Control+b")
    page.locator("#place").select_option("Top")
    page.locator("#preset").select_option("shorts")
    tab.settle()
    cues = saved(media).cues
    assert max(len(cue.words) for cue in cues) <= 4
    assert (
        " ".join(cue.text for cue in cues).split()
        == " ".join((FIRST, SECOND, THIRD)).replace("Shivon", "$1 <b>").split()
    )
    assert cues[-1].placement.vertical == "top" and cues[-1].words[-2].runs[0].style.emphasis
    for options in ({}, {"preset": "shorts"}):
        rendered = wordcue.render(media.with_suffix(".edits.json"), **options)
        assert (rendered.cues, rendered.preset.name) == (cues, "shorts")
    again = wordcue.render(media.with_suffix(".edits.json"), preset="netflix")
    assert " ".join(cue.text for cue in again.cues).count("$1 <b>") == 2

    tab.word("We").click()
    tab.press(*["Control+z"] * 4)
    tab.shows(FIRST, SECOND, THIRD)
    tab.expect(tab.button("Undo")).to_be_disabled()
    tab.press(*["Control+Shift+z"] * 4)
    assert saved(media).cues == cues
    tab.expect(page.locator("#preset")).to_have_value("shorts")


def test_speakers_are_named_reassigned_and_merged(tab, media):
    page = tab.page
    tab.word("She").click()
    page.locator("#speaker").select_option(label="Someone new")
    tab.press("F4")
    for number, name in enumerate(("Anna", "Ben", "Cleo"), 1):
        page.get_by_label(f"Name of speaker {number}").fill(name)
        tab.press("Tab")
    page.get_by_label("Merge Ben into").select_option(label="Cleo")
    page.locator("#speaker-list button:enabled").click()
    page.get_by_label("Name the speakers").check()
    tab.button("Done").click()
    tab.export("vtt")
    assert re.findall(r"<v (\w+)>", media.with_suffix(".vtt").read_text())[::2] == ["Anna", "Cleo"]
    assert [speaker.name for speaker in saved(media).speakers] == ["Anna", "Cleo"]


def test_anyones_subtitles_are_mended_with_no_transcript(visit, serve, tmp_path):
    hostile = "</script><img src=x onerror=alert(1)>"
    long = "This line goes on for a good deal longer than the rules allow."
    path = tmp_path / "theirs.vtt"
    escaped = hostile.replace("<", "&lt;").replace(">", "&gt;")
    path.write_text(f"WEBVTT\n\n00:01.000 --> 00:05.500\n{long}\n\n00:05.000 --> 00:09.000\n{escaped}\n")
    tab = visit(serve(edits=path).address)
    tab.shows(long, hostile)
    breaches = tab.page.locator(".breach")
    tab.expect(breaches).to_have_text([re.compile("62 characters long"), "overlaps the cue before by 500 ms"])
    tab.word("good").click()
    tab.type("fair")
    tab.expect(breaches).to_have_count(2)  # an edit clears no warning that still holds
    tab.press("F7")
    tab.expect(breaches).to_have_count(0)
    tab.word("This").click()
    tab.press("Control+j", "Control+z", "ArrowDown", "Control+Shift+Enter")
    tab.type("The end.")
    assert "already exists" in tab.export("vtt") and long in path.read_text()
    tab.button("Replace it").click()
    tab.expect(tab.page.locator("#export-news")).to_contain_text("Wrote")
    assert [cue.text.replace("\n", " ") for cue in read_track(path).cues] == [
        long.replace("good", "fair"),
        hostile,
        "The end.",
    ]
    tab.button("Close").click()
    tab.word("end.").click()
    tab.type("close.")
    tab.expect(visit(serve(edits=path).address).cues.last).to_have_text("The close.")
    assert not wordcue.check(path).breaches and not tab.page.locator("#cues img").count()


def test_an_input_method_and_another_layout(visit, serve, media):
    texts = ("今日は", "大阪に", "行きます。")
    words = (Word(text, 500 * n + 500, 500 * n + 1000, joined=bool(n)) for n, text in enumerate(texts))
    put_in_cache(media, Transcript(tuple(words), "ja", backend="test"))
    tab = visit(serve(media).address)
    tab.word("大阪に").click()
    keys = tab.page.context.new_cdp_session(tab.page)
    for text in ("き", "きょうとに"):
        keys.send("Input.imeSetComposition", {"text": text, "selectionStart": len(text), "selectionEnd": len(text)})
    keys.send("Input.dispatchKeyEvent", {"type": "rawKeyDown", "key": "Process", "code": "Space"})
    keys.send("Input.insertText", {"text": "京都に"})
    tab.shows("今日は京都に行きます。")
    assert [(w.text, w.start_ms) for w in saved(media).cues[0].words] == [
        ("今日は", 500),
        ("京都に", 1000),
        ("行きます。", 1500),
    ]
    assert tab.page.evaluate("video.paused")
    keys.send("Input.dispatchKeyEvent", {"type": "rawKeyDown", "key": "я", "code": "KeyZ", "modifiers": 2})
    tab.shows("".join(texts))


def test_a_long_list_is_walked_scrolled_and_searched_to_its_end(visit, serve, tmp_path):
    path = tmp_path / "long.srt"
    stamp = "00:{:02}:{:02},000".format
    cues = (f"{n}\n{stamp(*divmod(3 * n, 60))} --> {stamp(*divmod(3 * n + 2, 60))}\nLine {n}\n" for n in range(1, 901))
    path.write_text("\n".join(cues))
    tab = visit(serve(edits=path).address)
    tab.word("1").click()
    tab.press("PageDown", "PageDown", "PageDown")
    tab.expect(tab.word("31")).to_be_in_viewport()
    tab.page.evaluate("cues.scrollTop = cues.scrollHeight")
    tab.word("900").click()
    tab.type("last")
    tab.press("Control+f")
    tab.type("Line 450")
    tab.press("Enter")
    tab.expect(tab.word("450")).to_be_in_viewport()
    tab.press("Escape")
    tab.type("middle")
    texts = saved_texts(path.with_suffix(".edits.json"))
    assert (len(texts), texts[449], texts[-1]) == (900, "Line middle", "Line last") and tab.cues.count() < 50


def test_right_to_left_words_are_walked_as_they_stand(visit, serve, media):
    put_in_cache(media, spoken([("1", 500, "שלום לכם חברים.")], "he"))
    tab = visit(serve(media).address)
    tab.shows("שלום לכם חברים.")
    assert tab.word("שלום").bounding_box()["x"] > tab.word("לכם").bounding_box()["x"]
    tab.press("ArrowLeft")
    tab.type("לכן")
    assert saved_texts(media.with_suffix(".edits.json")) == ["שלום לכן חברים."]


def test_the_real_look_is_shown_then_burned_and_overlaid(tab, media):
    tab.word("met").click()
    tab.expect(tab.page.locator("#exact")).to_be_visible()
    tab.wait("exact.getContext('2d').getImageData(0, 430, 960, 100).data.some(Boolean)")
    reel = tab.page.evaluate("fetch(video.src.replace('media', 'look?from=0&length=2000')).then((r) => r.json())")
    assert [time_ms for time_ms, _ in reel] == [0, 400]  # blank, and then the first cue
    before = media.read_bytes()
    assert "never replaced" in tab.export("burn", "talk.mp4") and media.read_bytes() == before
    assert "where your edits are kept" in tab.export("json", "talk.edits.json")
    for kind, name, codec in (("overlay", "talk.overlay.mov", "prores"), ("burn", "talk.captioned.mp4", "h264")):
        assert tab.export(kind).startswith(f"Wrote {media.with_name(name)}")
        with av.open(media.with_name(name)) as container:
            assert container.streams.video[0].codec_context.name == codec
            frame = next(frame for frame in container.decode(video=0) if frame.time > 1)
            assert frame.to_ndarray(format="rgb24")[70:, :, 2].max() > 100  # white letters, on red or on nothing


def test_the_start_page_captions_a_file_and_reopens_it(visit, serve, backend, tmp_path, sample, monkeypatch):
    (tmp_path / "clips").mkdir()
    media = shutil.copy(sample, tmp_path / "clips" / "a #1 <b> 100%é.mp4")
    monkeypatch.chdir(tmp_path)
    tab = visit(serve(backend="scripted").address)
    tab.button("clips, folder").click()
    tab.button(media.name).click()
    tab.page.get_by_label("Spoken language").select_option(label="Japanese")
    tab.button("Open").click()
    tab.expect(tab.page.locator("#opening-error")).to_contain_text("doesn't know Japanese")
    tab.button("Choose another file").click()
    tab.page.get_by_label("Video or recording").fill(str(media))
    tab.page.locator("#first-preset").select_option("one-word")
    with backend.holding():
        tab.button("Open").click()
        tab.expect(tab.page.locator("#opening-progress")).to_be_visible()
    tab.cues.first.click()
    tab.type("Hello")
    assert not list(cache_folder().glob("*"))  # it may have been kept out with --no-cache

    tab = visit(serve().address)
    tab.page.locator("#recent button").click()
    tab.expect(tab.cues.first).to_have_text("Hello")
    tab.expect(tab.page.locator("#preset")).to_have_value("one-word")
