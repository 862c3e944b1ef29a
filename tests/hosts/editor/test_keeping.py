"""No edit is lost, and none turns up where it doesn't belong."""

import shutil
import subprocess
import sys

import pytest
import requests
from click.testing import CliRunner

from tests.hosts.editor.driving import LINES, put_in_cache, saved_texts, spoken
from wordcue.core.errors import WordcueError
from wordcue.hosts.editor import work_file
from wordcue.hosts.editor.commands import Fields
from wordcue_cli.main import main

FIRST, SECOND, THIRD = (line for _, _, line in LINES)


@pytest.fixture
def command():
    """Starts the real command, and gives its process and address."""
    started = []

    def start(*arguments):
        line = [sys.executable, "-m", "wordcue_cli", "review", "--no-browser", *map(str, arguments)]
        started.append(subprocess.Popen(line, stdout=subprocess.PIPE, text=True))
        return started[-1], started[-1].stdout.readline().strip()

    yield start
    for process in started:
        process.kill()
        process.communicate()


def opened(editor):
    assert editor.failure() is None
    return editor.desk.works[editor.desk.first]


def texts(work):
    return [cue.text.replace("\n", " ") for cue in work.history.draft.cues]


def retype(work, text):
    row = work.history.rows.rows[0]
    return work.edit(Fields({"do": "type", "key": row["key"], "was": row["text"], "text": text, "since": 0}))


def test_edits_outlast_a_reload_a_killed_process_and_a_moved_folder(visit, command, media):
    process, address = command(media, "--port", 0)
    tab = visit(address)
    tab.word("met").click()
    tab.type("saw")
    tab.page.reload()
    tab.shows(FIRST.replace("met", "saw"), SECOND, THIRD)
    process.kill()
    tab.expect(tab.page.locator("#banners")).to_contain_text("wordcue has stopped")
    tab.word("She").click()
    tab.type("He")
    tab.expect(tab.page.locator("#saved")).to_have_text("Not saved")

    moved = shutil.move(media.parent, media.parent.with_name("archive"))
    renamed = (moved / media.name).rename(moved / "final.mp4")
    _, again = command(renamed, "--port", requests.utils.urlparse(address).port)
    assert again != address
    for each in (visit(again), tab):
        each.expect(each.page.locator("#banners")).to_be_empty()
        each.shows(FIRST.replace("met", "saw"), SECOND, "He brought them.")
    assert (
        CliRunner().invoke(main, ["render", str(moved / "talk.edits.json"), "-o", str(moved / "a.srt")]).exit_code == 0
    )
    assert "We saw" in (moved / "a.srt").read_text() and "He brought" in (moved / "a.srt").read_text()


def test_two_tabs_follow_each_other_and_neither_loses_text(visit, tab, media):
    other = visit(tab.page.url)
    other.word("them.").click()
    other.type("tea.")
    tab.shows(FIRST, SECOND, "She brought tea.")

    tab.page.route("**/work/**", lambda route: route.abort())
    tab.word("Cork").click()
    tab.type("Bray")
    other.word("We").click()
    other.type("I")
    tab.page.unroute("**/work/**")
    tab.expect(tab.page.locator("#banners")).to_contain_text(FIRST.replace("Cork", "Bray"))
    assert saved_texts(media.with_suffix(".edits.json"))[0] == FIRST.replace("We", "I")
    tab.button("Use my text").click()
    other.shows(FIRST.replace("Cork", "Bray"), SECOND, "She brought tea.")


def test_a_save_that_fails_is_told_and_loses_nothing(tab, serve, media, monkeypatch):
    write, full = work_file.write_text, [media.parent, work_file.spare_folder()]

    def write_unless_full(path, text, **options):
        if path.parent in full:
            raise WordcueError(f"{path}: can't be written (No space left on device). Choose another place.")
        write(path, text, **options)

    monkeypatch.setattr(work_file, "write_text", write_unless_full)
    tab.type("They")
    tab.expect(tab.page.locator("#saved")).to_have_text("Not saved")
    tab.expect(tab.page.locator("#banners")).to_contain_text("No space left")
    with tab.page.expect_download() as download:
        tab.button("Download a copy").click()
    assert saved_texts(download.value.path())[0].startswith("They met")
    full.pop()
    tab.expect(tab.page.locator("#saved")).to_have_text("Saved elsewhere")
    full.pop()
    assert texts(opened(serve(media)))[0].startswith("They met")
    assert saved_texts(media.with_suffix(".edits.json"))[0].startswith("They met")


def test_opening_with_another_preset_keeps_the_corrections(serve, media):
    retype(opened(serve(media)), "We met Siobhán in Cork today.")
    work = opened(serve(media, preset="shorts"))
    assert " ".join(texts(work)).startswith("We met Siobhán in Cork today. Did") and len(texts(work)) > 5
    assert opened(serve(media)).history.draft.preset.name == "shorts"


def test_another_video_of_the_same_name_and_length_has_edits_of_its_own(serve, media):
    retype(opened(serve(media)), "The first.")
    media.write_bytes(media.read_bytes().replace(b"Lavf", b"Lavg"))
    put_in_cache(media, spoken())
    work = opened(serve(media))
    assert texts(work)[0] == FIRST
    retype(work, "The second.")
    assert [saved_texts(media.with_suffix(f".edits{n}.json"))[0] for n in ("", "-2")] == ["The first.", "The second."]


def test_an_old_edit_never_overrides_a_file_that_is_named(serve, media):
    retype(opened(serve(media)), "An old edit.")
    given = media.with_suffix(".srt")
    for name in ("Sean", "Joan"):
        given.write_text(f"1\n00:00:00,400 --> 00:00:03,000\nWe met {name} in Cork today.\n")
        work = opened(serve(media, edits=given))
        assert texts(work) == [f"We met {name} in Cork today."] and work.history.draft.cues[0].words[3].start_ms == 1300
        retype(work, "Changed.")
    assert texts(opened(serve(media, edits=given))) == ["Changed."]
    assert saved_texts(media.with_suffix(".edits.json"))[0] == "An old edit."


def test_two_processes_share_one_file_and_a_damaged_one_is_never_replaced(serve, media):
    one, other = opened(serve(media)), opened(serve(media))
    retype(one, "One.")
    other.changes(0)
    assert texts(other)[0] == "One."
    path = media.with_suffix(".edits.json")
    path.write_text(damaged := path.read_text()[:-20])
    retype(other, "Other.")
    assert path.read_text() == damaged and saved_texts(media.with_suffix(".edits-2.json"))[0] == "Other."
    assert "talk.edits.json: holds earlier edits" in serve(media).failure()


def test_the_track_and_task_that_were_meant_are_opened(serve, media, ffmpeg):
    both = media.with_suffix(".mkv")
    tags = "-metadata:s:a:0", "language=eng", "-metadata:s:a:1", "language=deu"
    ffmpeg("-i", media, "-map", "0:a", "-map", "0:a", "-c", "copy", *tags, both)
    put_in_cache(both, spoken())
    put_in_cache(both, spoken([("1", 0, "Guten Tag.")], "de"), (2,))
    put_in_cache(both, spoken([("1", 0, "Good day.")]), (2,), "translate")
    retype(opened(serve(both, audio_track="2")), "Guten Morgen.")
    assert texts(opened(serve(both)))[0] == FIRST
    assert texts(opened(serve(both, audio_track="de"))) == ["Guten Morgen."]
    for options in ({"audio_track": "2", "translate": True}, {"translate": True}):
        work = opened(serve(both, **options))
        assert (texts(work), work.history.file.subject.audio_tracks) == (["Good day."], (2,))


def test_only_the_printed_address_is_answered_and_no_other_file_is_served(serve, media):
    editor = serve(media)
    work = f"{editor.address}work/{editor.desk.first}/"
    opened(editor)
    with requests.Session() as session:
        session.trust_env = False
        assert session.get(f"{work}media", headers={"Range": "bytes=4-7"}).content == b"ftyp"
        assert session.get(f"{work}media", headers={"Range": "bytes=99999999-"}).status_code == 416
        once = editor.one_time_address()
        assert (session.get(once).url, session.get(once).status_code) == (editor.address, 403)
        wrong_secret = work.replace(editor.address, editor.address[:-3] + "/")
        assert session.get(f"{wrong_secret}media").status_code == 403
        for headers in ({"Host": "example.com"}, {"Origin": "http://example.com"}, {"Origin": "null"}):
            assert session.post(f"{work}edit", json={"do": "fix", "since": 0}, headers=headers).status_code == 403
        for path in ("..%2fserver.py", "types.d.ts", "page/main.js", f"work/{media}", "work/0/media"):
            assert session.get(editor.address + path).status_code == 404
        for body in (b"[", b"[]", b'{"do": "split"}', b'{"do": "preset", "preset": "own.toml"}'):
            answer = session.post(f"{work}edit", data=body)
            assert answer.status_code == 400 and "fault in wordcue" not in answer.text


@pytest.mark.parametrize("name", ["missing.mp4", "empty.mp4", "prose.srt"])
def test_a_file_that_cannot_be_opened_is_named_in_the_terminal(tmp_path, name):
    (tmp_path / "empty.mp4").touch()
    (tmp_path / "prose.srt").write_text("No cue here.")
    line = [sys.executable, "-m", "wordcue_cli", "review", str(tmp_path / name), "--no-browser", "--port", "0"]
    result = subprocess.run(line, capture_output=True, text=True, timeout=120, check=False)
    assert (result.returncode, result.stdout) == (1, "") and name in result.stderr
