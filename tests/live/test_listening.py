"""Live captions: what is final stays, files are valid at every moment, and the end is complete."""

import json
import random
import signal
import subprocess
from itertools import pairwise
from pathlib import Path

import numpy as np
import pysubs2
import pytest
from click.testing import CliRunner

import wordcue
from tests.scripted import plain_words, sample_words, speech_pcm, start_wordcue, wait_until, write_speech
from wordcue import Word
from wordcue.backends import Heard, Hints
from wordcue.backends.kyutai.tokens import StreamToken, spell, spell_as_written
from wordcue.pipeline.jobs import Job
from wordcue.pipeline.listening import LiveCues
from wordcue.pipeline.live_output import LiveWriter
from wordcue.speech.live.hearing import Hearing
from wordcue.speech.live.rehearing import rehear
from wordcue_cli.main import main


def chunks_of(pcm, length_ms):
    samples = np.frombuffer(pcm, "<i2").astype(np.float32) / 32768
    return np.split(samples, range(16 * length_ms, len(samples), 16 * length_ms))


def test_real_speech_is_final_soon_after_it_is_said():
    backend = wordcue.Transcriber("parakeet").engine(Hints("en"), lambda _: None).backend
    hearings = list(rehear(backend, Hints("en"), chunks_of(speech_pcm(13), 700), 30_000))
    words = [word for hearing in hearings for word in hearing.final]
    assert plain_words(" ".join(word.text for word in words))[:28] == sample_words()[:28]
    assert all(before.end_ms <= word.start_ms for before, word in pairwise(words))
    assert np.median([hearing.heard_ms - word.end_ms for hearing in hearings for word in hearing.final]) < 1600
    assert any(hearing.provisional for hearing in hearings) and not hearings[-1].provisional


class Deaf:
    def __init__(self):
        self.lengths_ms = []

    def recognise(self, audio, hints):
        self.lengths_ms.append(len(audio) // 16)
        return Heard(())


def test_silence_reaches_no_model():
    deaf = Deaf()
    assert list(rehear(deaf, Hints(), chunks_of(bytes(32000 * 20), 240), 30_000))[-1].heard_ms == 20_000
    assert not deaf.lengths_ms


def test_a_voice_without_words_is_reported_and_the_window_stays_short():
    deaf = Deaf()
    hearings = list(rehear(deaf, Hints(), chunks_of(speech_pcm(39), 1000), 30_000))
    spans_ms = [span for hearing in hearings for notice in hearing.notices for span in notice.spans_ms]
    assert sum(end - start for start, end in spans_ms) > 20_000 and max(deaf.lengths_ms) < 11_000


@pytest.mark.parametrize("seed", range(6))
@pytest.mark.parametrize(("format", "preset"), [("srt", "default"), ("vtt", "bbc"), ("srt", "shorts")])
def test_every_word_is_written_once_and_the_file_is_always_valid(seed, format, preset):
    chance, words, time_ms, speaker = random.Random(seed), [], 0, "1"
    for number in range(70):
        time_ms += chance.choice([0, 0, 0, 0, 0, 0, 200, 900, 5000])
        text = f"w{chr(97 + number % 26)}{chr(97 + number // 26)}" + chance.choice(["", "", "", "", ",", "."])
        words.append(Word(text, time_ms, time_ms := time_ms + chance.randint(120, 450), speaker=speaker))
        speaker = chance.choice("12") if text.endswith(".") else speaker
    cues, writer = LiveCues(Job.among({"preset": preset})), LiveWriter(format)
    written, done = writer.head, 0
    for heard_ms in range(0, time_ms + 1800, 600):
        final = [word for word in words[done:] if word.end_ms < heard_ms - 1000]
        done += len(final)
        provisional = [word for word in words[done:] if word.end_ms < heard_ms]
        written += writer.piece(cues.add(Hearing(heard_ms, tuple(final), tuple(provisional)), ["1", "2"]))
        assert written in (writer.head, written.rstrip() + b"\n\n")
    written += writer.piece(cues.add(Hearing(heard_ms), ["1", "2"], is_last=True))
    events = pysubs2.SSAFile.from_string(written.decode(), format)
    assert plain_words(" ".join(event.plaintext for event in events)) == plain_words(" ".join(w.text for w in words))
    assert all(before.start < before.end <= event.start for before, event in pairwise(events))


@pytest.mark.parametrize("seed", range(20))
def test_kyutais_words_are_the_same_however_the_stream_is_cut(seed):
    pieces = ["", "▁a", "▁bon", "jour", ".", "▁?", "▁«", "▁b"]

    class Tokenizer:
        id_to_piece = staticmethod(pieces.__getitem__)

        def decode(self, numbers):
            return "".join(pieces[number] for number in numbers).replace("▁", " ")

    chance = random.Random(seed)
    tokens = [StreamToken(chance.choice([0, 0, 1, 2, 2, 3, 4, 5, 6, 7]), 80 * frame) for frame in range(90)]
    cuts = [0, *sorted(chance.sample(range(1, 90), 40)), 90]
    steps = [(tokens[first:last], 80 * last) for first, last in pairwise(cuts)]
    words = [word for final, _ in spell_as_written(steps, Tokenizer()) for word in final]
    assert words == spell(tokens, Tokenizer())


def test_ctrl_c_leaves_complete_captions(controls):
    job = start_wordcue("listen", "-", "--raw", "--backend", "scripted", "-o", "live.srt", stdin=subprocess.PIPE)
    job.stdin.buffer.write(speech_pcm(12))
    job.stdin.flush()
    wait_until(lambda: Path("live.srt").exists() and Path("live.srt").read_text())
    job.send_signal(signal.SIGINT)
    assert job.wait(60) == 0 and "Heard" in job.stderr.read()
    assert pysubs2.load("live.srt")[-1].end > 11_000
    job.stdin.close()


def test_jsonl_has_a_line_for_each_word_and_no_file_is_replaced_unasked(controls):
    write_speech(Path("talk.wav"), 6)
    options = ["listen", "talk.wav", "--wait", "0", "--backend", "scripted"]
    words = [json.loads(line) for line in CliRunner().invoke(main, [*options, "-f", "jsonl"]).stdout.splitlines()]
    assert len(words) > 10 and all(a["end"] <= b["start"] and a["speaker"] for a, b in pairwise(words))
    Path("mine.srt").write_text("mine")
    assert "already exists" in CliRunner().invoke(main, [*options, "-o", "mine.srt"]).stderr
    missing = CliRunner().invoke(main, ["listen", "gone.wav", *options[2:], "-o", "mine.srt", "--force"])
    assert missing.exit_code == 1 and "gone.wav" in missing.stderr and Path("mine.srt").read_text() == "mine"
