"""A batch that is killed, or runs out of room, and is then run again."""

import os
import random
import resource
import time
from pathlib import Path

from tests.scripted import ScriptedBackend, start_wordcue, wait_until, write_speech

OPTIONS = ("-f", "srt,json")
NO_BYTECODE = {"PYTHONDONTWRITEBYTECODE": "1"}  # Python itself would leave cut-off files


def outputs(folder):
    return {path.name: path.read_bytes() for path in Path(folder).glob("[!.]*")}


def test_a_batch_killed_at_three_random_moments_ends_as_an_unbroken_one(wordcue, backend):
    for name, seconds in (("long", 240), ("middling", 100), *((f"short{n}", 2 + n / 4) for n in range(6))):
        write_speech(Path(f"v/{name}.wav"), seconds)
    wordcue("v", *OPTIONS, "-d", "unbroken", "--no-cache")
    unbroken, window_count = outputs("unbroken"), len(backend.pids("windows"))
    chance = random.Random(0)
    for _ in range(3):
        allowed = chance.randint(2, window_count // 4)
        with backend.holding(after=allowed + 3) as begun:  # only so that a fast machine can't finish first
            job = start_wordcue("v", *OPTIONS, "-d", "killed", "--backend", "scripted")
            wait_until(lambda: begun() >= allowed)  # noqa: B023
            time.sleep(chance.uniform(0, 0.05))
            job.kill()
            job.communicate()
        assert outputs("killed").items() < unbroken.items()
    assert wordcue("v", *OPTIONS, "-d", "killed").exit_code == 0
    assert outputs("killed") == unbroken
    assert len(backend.pids("windows")) - 2 * window_count <= 3 * ScriptedBackend.parallel_windows


def killed_midway(backend, media):
    with backend.holding(after=4) as begun:
        job = start_wordcue(media, "--backend", "scripted")
        wait_until(lambda: begun() > 4)
        job.kill()
        job.communicate()


def test_work_from_before_the_kill_is_not_used_for_other_media_or_settings(wordcue, backend):
    media = write_speech(Path("a.wav"), 40)
    killed_midway(backend, media)
    assert (
        wordcue(media, "--translate", "-o", "-").stdout == wordcue(media, "--translate", "-o", "-", "--no-cache").stdout
    )
    before, status = wordcue(media, "-o", "-", "--no-cache").stdout, media.stat()
    with media.open("r+b") as file:
        file.seek(64_044)
        file.write(bytes(32_000))
    os.utime(media, ns=(status.st_atime_ns, status.st_mtime_ns))
    assert before != wordcue(media, "-o", "-").stdout == wordcue(media, "-o", "-", "--no-cache").stdout


def test_writes_that_fail_halfway_leave_the_old_output_whole(wordcue, backend):
    write_speech(Path("v/a.wav"), 40)
    Path("v/a.srt").write_text("corrected")

    def little_room():
        resource.setrlimit(resource.RLIMIT_FSIZE, (300, 300))

    job = start_wordcue("v", "--force", "--backend", "scripted", preexec_fn=little_room, env=os.environ | NO_BYTECODE)
    assert "a.srt: can't be written" in job.communicate()[1] and job.returncode == 1
    assert sorted(path.name for path in Path("v").iterdir()) == ["a.srt", "a.wav"]
    assert Path("v/a.srt").read_text() == "corrected"
    assert wordcue("v", "--force").exit_code == 0
    assert Path("v/a.srt").read_text() == wordcue("v/a.wav", "-o", "-", "--no-cache").stdout
