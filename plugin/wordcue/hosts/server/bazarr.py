"""whisper-asr-webservice's API, which Bazarr calls. `video_file` is a path on Bazarr's machine, and is ignored."""

from collections.abc import Sequence
from typing import Literal

from fastapi import APIRouter, Request, Response
from fastapi.responses import JSONResponse, PlainTextResponse

from wordcue import Cue
from wordcue.core.model import join_words
from wordcue.hosts.server.job_queue import JobQueue
from wordcue.hosts.server.segments import whisper_segments
from wordcue.text.languages import language_name

FILE_FIELD = "audio_file"


def routes(queue: JobQueue) -> APIRouter:
    router = APIRouter()

    @router.post("/asr")
    async def asr(
        request: Request,
        task: Literal["transcribe", "translate"] = "transcribe",
        language: str | None = None,
        output: Literal["srt", "vtt", "txt", "tsv", "json"] = "srt",
        encode: bool = True,
        word_timestamps: bool = False,
    ) -> Response:
        async with queue.admit(request, FILE_FIELD) as upload:
            captions = await queue.caption(request, upload, language, translate=task == "translate", raw_pcm=not encode)
        if output == "json":
            segments, transcript = whisper_segments(captions.cues, with_words=word_timestamps), captions.transcript
            return JSONResponse({"text": transcript.text, "segments": segments, "language": transcript.language})
        return PlainTextResponse(_table(captions.cues) if output == "tsv" else captions.text(output))

    @router.post("/detect-language")
    async def detect_language(request: Request, encode: bool = True) -> Response:
        async with queue.admit(request, FILE_FIELD) as upload:
            code = await queue.detect_language(request, upload, raw_pcm=not encode)
        return JSONResponse({"language_code": code, "detected_language": language_name(code).lower()} if code else {})

    return router


def _table(cues: Sequence[Cue]) -> str:
    return "start\tend\ttext\n" + "".join(f"{cue.start_ms}\t{cue.end_ms}\t{join_words(cue.words)}\n" for cue in cues)
