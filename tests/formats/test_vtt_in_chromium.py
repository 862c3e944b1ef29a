"""Our WebVTT, as a real browser parses it."""

from tests.formats.samples import MARKUP, captions, cue


def test_chromium_parses_our_webvtt(browser):
    result = captions(cue("one _ two|three", 3_599_500), cue(f"_ {MARKUP}", 3_602_000), position="top")
    cues = browser.new_page().evaluate(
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
