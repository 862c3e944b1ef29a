import threading
import time
from concurrent.futures import ThreadPoolExecutor

import pytest

from wordcue.inference.batching import Batcher


def run_queued(items, run, **options):
    """The batches that form when all of `items` arrive, in order, while another call is running."""
    batches, release = [], threading.Event()

    def recording(batch):
        if batch == ["first"]:
            release.wait(30)
            return batch
        batches.append(sorted(batch))
        return run(batch)

    batcher = Batcher(recording, len, **options)
    with ThreadPoolExecutor(len(items) + 1) as pool:
        pool.submit(batcher, "first")
        futures = []
        for count, item in enumerate(items):
            while not batcher._is_running or len(batcher._waiting) < count:
                time.sleep(0.001)
            futures.append(pool.submit(batcher, item))
        while len(batcher._waiting) < len(items):
            time.sleep(0.001)
        release.set()
    return batches, [future.exception() or future.result() for future in futures], batcher


def shout(batch):
    return [item.upper() for item in batch]


def test_a_lone_call_runs_at_once():
    assert Batcher(shout, limit=8)("a") == "A"


def test_the_oldest_call_goes_with_those_nearest_in_length():
    items = ["aaaaaa", "b", "ccccc", "dd"]
    batches, results, _ = run_queued(items, shout, limit=2)
    assert batches == [["aaaaaa", "ccccc"], ["b", "dd"]]
    assert results == shout(items)


def test_without_padding_only_equal_lengths_go_together():
    assert run_queued(["aa", "b", "cc"], shout, limit=8, pads=False)[0] == [["aa", "cc"], ["b"]]


def test_running_out_of_memory_shrinks_the_batch_for_good():
    def run(batch):
        if len(batch) > 2:
            raise MemoryError
        return shout(batch)

    batches, results, batcher = run_queued(list("abcdefgh"), run, limit=8)
    assert [len(batch) for batch in batches] == [8, 4, 2, 2, 2, 2]
    assert (results, batcher.limit) == (list("ABCDEFGH"), 2)


@pytest.mark.parametrize("error", [MemoryError(), ValueError()])
def test_a_failure_reaches_every_caller(error):
    def run(_):
        raise error

    assert run_queued(["a", "b", "c"], run, limit=8)[1] == [error] * 3


def test_every_thread_gets_its_own_results():
    batcher = Batcher(lambda batch: [-number for number in batch], lambda number: number % 7, limit=5)
    with ThreadPoolExecutor(16) as pool:
        assert list(pool.map(batcher, range(2000))) == [-number for number in range(2000)]
