"""OpenAI's audio API. `model` is ignored: the server has the one that it was started with."""

import json
import math
import zlib
from statistics import fmean

from fastapi import APIRouter, Request, Response
from fastapi.responses import JSONResponse, PlainTextResponse
from starlette.exceptions import HTTPException

from wordcue import Captions, Cue
from wordcue.backends.glossary import MAX_TERM_LENGTH
from wordcue.core.model import join_words
from wordcue.hosts.server.desk import Desk
from wordcue.text.languages import language_name

RESPONSE_FORMATS = ("json", "text", "srt", "vtt", "verbose_json")
GRANULARITIES = ("word", "segment")
LEAST_CONFIDENCE = 1e-6


def routes(desk: Desk) -> APIRouter:
    router = APIRouter(prefix="/v1")

    @router.post("/audio/transcriptions")
    async def transcriptions(request: Request) -> Response:
        return await _answer(desk, request, translate=False)

    @router.post("/audio/translations")
    async def translations(request: Request) -> Response:
        return await _answer(desk, request, translate=True)

    @router.get("/models")
    async def models() -> Response:
        model = {"id": "wordcue", "object": "model", "created": 0, "owned_by": "wordcue"}
        return JSONResponse({"object": "list", "data": [model]})

    return router


async def _answer(desk: Desk, request: Request, *, translate: bool) -> Response:
    async with desk.admit(request, "file") as upload:
        fields = upload.fields
        wanted = _choice("response_format", fields.get("response_format") or "json", RESPONSE_FORMATS)
        granularities = [
            _choice("timestamp_granularities", value, GRANULARITIES)
            for value in fields.getlist("timestamp_granularities")
        ]
        terms = [" ".join(term.split()) for term in fields.getlist("keywords") if term.strip()]
        if any(len(term) > MAX_TERM_LENGTH for term in terms):
            raise HTTPException(400, f"A keyword is over {MAX_TERM_LENGTH} characters. Send one name or term in each.")
        possible = fields.getlist("languages")
        language = fields.get("language") or (possible[0] if len(possible) == 1 else None)
        captions = await desk.caption(request, upload, language, translate=translate, terms=terms)
    text = captions.transcript.text
    if fields.get("stream", "").lower() == "true":
        return _as_events(text)
    if wanted == "json":
        return JSONResponse({"text": text, "usage": _usage(captions)})
    if wanted == "verbose_json":
        return JSONResponse(_verbose(captions, "translate" if translate else "transcribe", "word" in granularities))
    return PlainTextResponse(f"{text}\n" if wanted == "text" else captions.text(wanted))


def _choice(field: str, value: str, choices: tuple[str, ...]) -> str:
    if value.strip().lower() not in choices:
        raise HTTPException(400, f"{field} can't be {value!r:.40}. Choose from: {', '.join(choices)}.")
    return value.strip().lower()


def _as_events(text: str) -> Response:
    events = ({"type": "transcript.text.delta", "delta": text}, {"type": "transcript.text.done", "text": text})
    return Response("".join(f"data: {json.dumps(event)}\n\n" for event in events), media_type="text/event-stream")


def _usage(captions: Captions) -> dict[str, object]:
    return {"type": "duration", "seconds": math.ceil((captions.transcript.duration_ms or 0) / 1000)}


def _verbose(captions: Captions, task: str, with_words: bool) -> dict[str, object]:
    transcript = captions.transcript
    body: dict[str, object] = {
        "task": task,
        "language": language_name(transcript.language).lower() if transcript.language else "unknown",
        "duration": (transcript.duration_ms or 0) / 1000,
        "text": transcript.text,
        "segments": [_segment(number, cue) for number, cue in enumerate(captions.cues)],
        "usage": _usage(captions),
    }
    if with_words:
        body["words"] = [
            {"word": word.text, "start": word.start_ms / 1000, "end": word.end_ms / 1000} for word in transcript.words
        ]
    return body


def _segment(number: int, cue: Cue) -> dict[str, object]:
    """Clients make a subtitle of each segment, so segments are cues. Whisper's own fields get neutral values."""
    text = join_words(cue.words)
    return {
        "id": number,
        "seek": 0,
        "start": cue.start_ms / 1000,
        "end": cue.end_ms / 1000,
        "text": text,
        "tokens": [],
        "temperature": 0.0,
        "avg_logprob": fmean(math.log(max(word.confidence, LEAST_CONFIDENCE)) for word in cue.words),
        "compression_ratio": len(text.encode()) / len(zlib.compress(text.encode())),
        "no_speech_prob": 0.0,
    }
