"""The API that Bazarr's Whisper provider calls. Its `video_file` is a path on Bazarr's machine, and is ignored."""

from typing import Literal

from fastapi import APIRouter, Request, Response
from fastapi.responses import JSONResponse, PlainTextResponse

from wordcue.hosts.server.desk import Desk
from wordcue.text.languages import language_name

FILE_FIELD = "audio_file"


def routes(desk: Desk) -> APIRouter:
    router = APIRouter()

    @router.post("/asr")
    async def asr(
        request: Request,
        task: Literal["transcribe", "translate"] = "transcribe",
        language: str | None = None,
        output: Literal["srt", "vtt", "txt", "tsv", "json"] = "srt",
        encode: bool = True,
    ) -> Response:
        async with desk.admit(request, FILE_FIELD) as upload:
            captions = await desk.caption(request, upload, language, translate=task == "translate", raw_pcm=not encode)
        return PlainTextResponse(captions.text(output), media_type="application/json" if output == "json" else None)

    @router.post("/detect-language")
    async def detect_language(request: Request, encode: bool = True) -> Response:
        async with desk.admit(request, FILE_FIELD) as upload:
            code = await desk.detect_language(request, upload, raw_pcm=not encode)
        return JSONResponse({"language_code": code, "detected_language": language_name(code).lower()} if code else {})

    return router
