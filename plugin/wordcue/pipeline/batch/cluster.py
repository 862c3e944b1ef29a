"""Running a batch on a Ray cluster whose nodes see the same files at the same paths."""

import logging
import os
import socket
from collections import Counter, deque
from collections.abc import Callable, Generator, Iterator, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any
from urllib.parse import urlsplit

from wordcue.core.errors import MissingExtraError, UsageError, WordcueError
from wordcue.core.progress import OnProgress, Progress, ignore_progress
from wordcue.pipeline.batch.running import STAGE
from wordcue.pipeline.batch.tasks import Outcome, Task
from wordcue.pipeline.jobs import Job

try:
    import ray
    from ray.exceptions import RayError, RayTaskError
except ModuleNotFoundError as error:
    raise MissingExtraError("--ray", "ray") from error

CONNECT_TIMEOUT_S = 5
RESIZE_EVERY_S = 5
MAX_TRIES = 3  # a file that kills its worker this often is the cause


def run_on_ray(
    tasks: Sequence[Task], address: str, worker_cpus: int = 2, on_progress: OnProgress = ignore_progress
) -> Generator[Outcome, None, None]:
    """Outcomes as they come. `address` is a running cluster's HOST:PORT, or "auto" on one of its nodes."""
    if not tasks:
        return
    _join(address)
    try:
        for count, outcome in enumerate(_Crew([_portable(task) for task in tasks], worker_cpus).work(), 1):
            on_progress(Progress(STAGE, count, len(tasks)))
            yield _seen_from_here(outcome)
    except RayError as error:
        raise WordcueError(f"The Ray cluster failed ({_last_line(error)}). Run the command again to go on.") from error
    finally:
        ray.shutdown()


class Worker:
    """A Ray actor: one process, with one model."""

    def __init__(self, job: Job, cpus: int) -> None:
        os.environ["WORDCUE_THREADS"] = str(cpus)
        self._transcriber = job.transcriber()

    def ready(self) -> None:
        """Answers once Ray has found the worker a place."""

    def attempt(self, task: Task) -> Outcome | WordcueError:
        try:
            return task.attempt(self._transcriber)
        except WordcueError as error:
            return error


class _Crew:
    """Workers get a file only when they are running, so none waits on a worker that the cluster has no room for."""

    def __init__(self, tasks: Sequence[Task], worker_cpus: int) -> None:
        self._job, self._worker_cpus = tasks[0].job, worker_cpus
        self._waiting = deque(tasks)
        self._calls: dict[Any, tuple[Any, Task | None]] = {}
        self._losses: Counter[Path] = Counter()
        self._failed_starts = 0

    def work(self) -> Iterator[Outcome]:
        while self._waiting or any(task for _, task in self._calls.values()):
            self._hire()
            answered, _ = ray.wait(list(self._calls), timeout=RESIZE_EVERY_S)
            for call in answered:
                if outcome := self._collect(call):
                    yield outcome

    def _hire(self) -> None:
        list_nodes: Callable[[], list[dict[str, Any]]] = ray.nodes
        nodes = [node["Resources"] for node in list_nodes() if node["Alive"]]
        cpus = min(self._worker_cpus, int(max(node.get("CPU", 0) for node in nodes)) or self._worker_cpus)
        gpus = int(self._job.model.device == "cuda")
        room = sum(min(node.get("CPU", 0) // cpus, node.get("GPU", 0) if gpus else float("inf")) for node in nodes)
        starting = sum(task is None for _, task in self._calls.values())
        # A cluster with no room yet is asked for one worker, which is what makes an autoscaler add a node.
        for _ in range(min(max(int(room), 1) - len(self._calls), len(self._waiting) - starting)):
            worker: Any = ray.remote(Worker).options(num_cpus=cpus, num_gpus=gpus).remote(self._job, cpus)
            self._calls[worker.ready.remote()] = worker, None

    def _collect(self, call: Any) -> Outcome | None:
        worker, task = self._calls.pop(call)
        try:
            answer: Outcome | WordcueError | None = ray.get(call)
        except RayTaskError:
            raise
        except RayError as error:
            ray.kill(worker)
            return self._lose(task, error)
        if isinstance(answer, WordcueError):
            raise answer
        self._failed_starts = 0
        if self._waiting:
            task = self._waiting.popleft()
            self._calls[worker.attempt.remote(task)] = worker, task
        else:
            ray.kill(worker)
        return answer

    def _lose(self, task: Task | None, error: RayError) -> Outcome | None:
        if task is None:
            self._failed_starts += 1
            if self._failed_starts >= MAX_TRIES and not self._calls:
                raise WordcueError(f"No Ray worker starts ({_last_line(error)}). Install this wordcue on every node.")
            return None
        self._losses[task.media] += 1
        if self._losses[task.media] < MAX_TRIES:
            self._waiting.appendleft(task)
            return None
        cause = f"{MAX_TRIES} workers were lost on it ({_last_line(error)}). Try it without --ray."
        return Outcome(task.media, error=f"{task.media}: {cause}")


def _join(address: str) -> None:
    """Never starts a cluster: that would open ports, and is for whoever runs the machines to choose."""
    if address == "auto":  # Ray would read this itself, and start a cluster if it says "local"
        address = os.environ.get("RAY_ADDRESS") or address
    try:
        if address != "auto":
            socket.create_connection(_host_and_port(address), CONNECT_TIMEOUT_S).close()  # Ray would retry for minutes
        ray.init(address, logging_level=logging.ERROR, log_to_driver=False)
    except (OSError, RuntimeError, RayError) as error:
        raise WordcueError(
            f"Can't join a Ray cluster at {address} ({_last_line(error)}). Check the address with `ray status`."
        ) from error


def _host_and_port(address: str) -> tuple[str, int]:
    try:
        parts = urlsplit(f"//{address}")
        if parts.hostname and parts.port:
            return parts.hostname, parts.port
    except ValueError:
        pass
    raise UsageError(f"'{address}' is not a Ray address. Give --ray a running cluster's HOST:PORT, or auto.")


def _portable(task: Task) -> Task:
    """Workers have another working folder."""

    def absolute(name: str) -> str:
        return str(Path(name).absolute()) if Path(name).exists() else name

    job, folder, model = task.job, task.job.delivery.folder, task.job.model
    job = replace(
        job,
        delivery=replace(job.delivery, folder=folder and folder.absolute()),
        speech=job.speech.with_absolute_paths(),
        caption=job.caption.with_absolute_paths(),
        model=replace(
            model,
            model=model.model and absolute(str(model.model)),
            options={name: absolute(value) for name, value in model.options.items()},
        ),
    )
    return Task(job, task.media.absolute())


def _seen_from_here(outcome: Outcome) -> Outcome:
    for path in outcome.done.outputs if outcome.done else ():
        if not path.exists():
            cause = f"a worker wrote {path}, but it isn't there on this machine. Write to storage that all nodes share."
            return Outcome(outcome.media, error=f"{outcome.media}: {cause}")
    return outcome


def _last_line(error: Exception) -> str:
    return (str(error).strip().splitlines() or [type(error).__name__])[-1].strip()[:200]
