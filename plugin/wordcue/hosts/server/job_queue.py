"""The bounded queue between requests and the model."""

import asyncio
import logging
import threading
from collections.abc import AsyncIterator, Callable, Sequence
from concurrent.futures import CancelledError, ThreadPoolExecutor
from contextlib import asynccontextmanager
from dataclasses import replace
from functools import partial
from typing import Any, TypeVar

from starlette.exceptions import HTTPException
from starlette.requests import ClientDisconnect, Request

from wordcue import Captions, Progress, Source, Transcriber
from wordcue.captions.dialogue import undashed
from wordcue.core.notices import clock
from wordcue.core.progress import OnProgress, announcing_downloads
from wordcue.hosts.server.log import log_request
from wordcue.hosts.server.settings import Settings
from wordcue.hosts.server.uploads import Upload, spooled

JOBS_AT_ONCE = 4  # they share the model's threads, so a short clip needn't wait for a whole film
RETRY_AFTER_S = 5
MAX_MEDIA_H = 24
POLL_S = 0.05

Result = TypeVar("Result")


class JobQueue:
    def __init__(self, transcriber: Transcriber, settings: Settings) -> None:
        self._transcriber, self._settings = transcriber, settings
        self._pool = ThreadPoolExecutor(JOBS_AT_ONCE, "wordcue-server")
        self.requests_in_hand = 0

    @asynccontextmanager
    async def admit(self, request: Request, file_field: str) -> AsyncIterator[Upload]:
        """A place is taken before the body is read, which bounds the disk space too."""
        if self.requests_in_hand >= self._settings.max_requests:
            raise HTTPException(429, "The queue is full. Try again shortly.", {"Retry-After": str(RETRY_AFTER_S)})
        self.requests_in_hand += 1
        try:
            async with spooled(request, file_field, self._settings.max_upload_mb) as upload:
                yield upload
        except asyncio.CancelledError as error:  # left to itself, uvicorn would answer with a body
            raise HTTPException(503, "The server is stopping. Try again when it is back.") from error
        finally:
            self.requests_in_hand -= 1

    async def caption(
        self,
        request: Request,
        upload: Upload,
        language: str | None,
        *,
        translate: bool,
        raw_pcm: bool = False,
        terms: Sequence[str] = (),
    ) -> Captions:
        source, usual = _source(upload, raw_pcm), self._settings.job
        language = None if not language or language.strip().lower() in ("", "auto") else language
        speech = replace(usual.speech, language=language, glossary=(*usual.speech.terms(), *terms), translate=translate)
        work = partial(replace(usual, speech=speech, cache=False).captions, source, self._transcriber)
        captions = await self._while_client_waits(request, work)
        transcript = captions.transcript
        log_request(request, f"{len(captions.cues)} cues, {clock(transcript.duration_ms or 0)} long", logging.INFO)
        for notice in transcript.notices:  # neither protocol has a place for them
            log_request(request, notice)
        # An answer's text, words and segments must agree, and hide what --mask hides.
        shown = tuple(word for cue in captions.cues if cue.kind == "speech" for word in undashed(cue).words)
        return replace(captions, transcript=replace(transcript, words=shown))

    async def detect_language(self, request: Request, upload: Upload, *, raw_pcm: bool) -> str | None:
        source = _source(upload, raw_pcm)
        return await self._while_client_waits(
            request, lambda on_progress: self._transcriber.detect_language(source, on_progress=on_progress)
        )

    async def close(self) -> None:
        """Waits until the requests that were cancelled have answered and removed their uploads."""
        while self.requests_in_hand:
            await asyncio.sleep(POLL_S)
        self._pool.shutdown()

    async def _while_client_waits(self, request: Request, work: Callable[[OnProgress], Result]) -> Result:
        unwanted = threading.Event()
        announce = announcing_downloads(partial(log_request, request))

        def on_progress(progress: Progress) -> None:
            if unwanted.is_set():
                raise CancelledError
            announce(progress)

        job = self._pool.submit(work, on_progress)
        result, departure = asyncio.wrap_future(job), asyncio.create_task(_until_gone(request))
        try:
            awaited: list[asyncio.Future[Any]] = [result, departure]
            await asyncio.wait(awaited, return_when=asyncio.FIRST_COMPLETED)
            if not result.done():
                raise ClientDisconnect
            return result.result()
        finally:
            unwanted.set()
            departure.cancel()
            if not job.cancel():  # it is running, and keeps its place and its file until it has stopped
                await asyncio.gather(result, return_exceptions=True)


def _source(upload: Upload, raw_pcm: bool) -> Source:
    return Source(upload.path, raw_pcm=raw_pcm, untrusted=True, longest_h=MAX_MEDIA_H)


async def _until_gone(request: Request) -> None:
    while (await request.receive())["type"] != "http.disconnect":
        pass
