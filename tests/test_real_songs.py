"""Lyrics timed by the real model, on a real song."""

import numpy as np
import pytest

import wordcue


class Stop(Exception):
    pass


def test_a_songs_lines_are_cues_and_its_words_are_on_time_after_a_resume(shared, ffmpeg, tmp_path):
    song, sheet, folder = tmp_path / "song.wav", tmp_path / "song.txt", shared / "speech" / "songs"
    rows = [row.split("\t") for row in (folder / "code-monkey.words.tsv").read_text("utf-8").splitlines()]
    lines = (folder / "code-monkey.txt").read_text("utf-8").splitlines()[:8]
    count = len(" ".join(lines).split())
    ffmpeg("-i", folder / "code-monkey.opus", "-t", rows[count][0], song)
    sheet.write_text("\n".join(["[Verse 1]", *lines]), "utf-8")

    def stop_once_heard(progress):
        if progress.words:
            raise Stop

    model = wordcue.Transcriber()
    with pytest.raises(Stop):
        model.transcribe(song, lyrics=sheet, on_progress=stop_once_heard)
    transcript = model.transcribe(song, lyrics=sheet)
    cues = wordcue.render(transcript).cues
    assert [(cue.kind, cue.text.replace("\n", " ")) for cue in cues] == [("lyric", line) for line in lines]
    errors_s = [word.start_ms / 1000 - float(row[0]) for word, row in zip(transcript.words, rows, strict=False)]
    assert np.mean(np.abs(errors_s) <= 0.3) >= 0.95
    assert transcript.words == model.transcribe(song, lyrics=sheet, cache=False).words


def test_each_ah_of_a_wordless_line_is_on_time(shared, ffmpeg, tmp_path):
    song, sheet, folder, from_s = tmp_path / "song.wav", tmp_path / "song.txt", shared / "speech" / "song-es", 34.5
    rows = [row.split("\t") for row in (folder / "fantasma.words.tsv").read_text("utf-8").splitlines()]
    ffmpeg("-i", folder / "fantasma.mp3", "-ss", from_s, "-t", 22.3, song)
    sheet.write_text("\n".join((folder / "fantasma.txt").read_text("utf-8").splitlines()[5:10]), "utf-8")
    words = wordcue.caption(song, lyrics=sheet).transcript.words
    true_s = [float(start) - from_s for start, _, text in rows if text == "ah"]
    assert [word.start_ms / 1000 for word in words if word.text == "ah"] == pytest.approx(true_s, abs=0.3)
