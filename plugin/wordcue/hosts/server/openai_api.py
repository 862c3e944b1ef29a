"""OpenAI's audio API. `model` is ignored: the server has the one that it was started with."""

import json
import math

from fastapi import APIRouter, Request, Response
from fastapi.responses import JSONResponse, PlainTextResponse
from starlette.exceptions import HTTPException

from wordcue import Captions
from wordcue.hosts.server.job_queue import JobQueue
from wordcue.hosts.server.segments import Json, diarized_segments, timed_word, whisper_segments
from wordcue.text.glossary import MAX_TERM_LENGTH
from wordcue.text.languages import language_name

RESPONSE_FORMATS = ("json", "text", "srt", "vtt", "verbose_json", "diarized_json")
GRANULARITIES = ("word", "segment")


def routes(queue: JobQueue) -> APIRouter:
    router = APIRouter(prefix="/v1")

    @router.post("/audio/transcriptions")
    async def transcriptions(request: Request) -> Response:
        return await _answer(queue, request, translate=False)

    @router.post("/audio/translations")
    async def translations(request: Request) -> Response:
        return await _answer(queue, request, translate=True)

    @router.get("/models")
    async def models() -> Response:
        return JSONResponse({"object": "list", "data": [_model("wordcue")]})

    @router.get("/models/{name:path}")
    async def model(name: str) -> Response:
        """Any name works in a request, so any is found."""
        return JSONResponse(_model(name))

    return router


def _model(name: str) -> Json:
    return {"id": name, "object": "model", "created": 0, "owned_by": "wordcue"}


async def _answer(queue: JobQueue, request: Request, *, translate: bool) -> Response:
    async with queue.admit(request, "file") as upload:
        fields = upload.fields
        wanted = _choice("response_format", fields.get("response_format") or "json", RESPONSE_FORMATS)
        granularities = [
            _choice("timestamp_granularities", value, GRANULARITIES)
            for value in fields.getlist("timestamp_granularities")
        ]
        terms = [" ".join(term.split()) for term in fields.getlist("keywords") if term.strip()]
        if any(len(term) > MAX_TERM_LENGTH for term in terms):
            raise HTTPException(400, f"A keyword is over {MAX_TERM_LENGTH} characters. Send one name or term in each.")
        if "known_speaker_names" in fields:
            raise HTTPException(400, "Voices can't be matched to known speakers. Leave those fields out.")
        possible = fields.getlist("languages")
        language = fields.get("language") or (possible[0] if len(possible) == 1 else None)
        captions = await queue.caption(request, upload, language, translate=translate, terms=terms)
    text, task = captions.transcript.text, "translate" if translate else "transcribe"
    turns = diarized_segments(captions.transcript) if wanted == "diarized_json" else []
    if fields.get("stream", "").lower() == "true":
        return _as_events(captions, turns)
    if wanted == "diarized_json":
        duration_s = (captions.transcript.duration_ms or 0) / 1000
        return JSONResponse(
            {"task": task, "duration": duration_s, "text": text, "segments": turns, "usage": _usage(captions)}
        )
    if wanted == "json":
        return JSONResponse({"text": text, "usage": _usage(captions)})
    if wanted == "verbose_json":
        return JSONResponse(_verbose(captions, task, "word" in granularities))
    return PlainTextResponse(f"{text}\n" if wanted == "text" else captions.text(wanted))


def _choice(field: str, value: str, choices: tuple[str, ...]) -> str:
    if value.strip().lower() not in choices:
        raise HTTPException(400, f"{field} can't be {value!r:.40}. Choose from: {', '.join(choices)}.")
    return value.strip().lower()


def _as_events(captions: Captions, turns: list[Json]) -> Response:
    """Subtitle Edit reads only events with a name, and takes its subtitles from `segments` in the last."""
    text = captions.transcript.text
    done: Json = {"type": "transcript.text.done", "text": text, "segments": whisper_segments(captions.cues)}
    events: list[Json] = [{"type": "transcript.text.delta", "delta": text}, *turns, done]
    body = "".join(f"event: {event['type']}\ndata: {json.dumps(event)}\n\n" for event in events)
    return Response(body, media_type="text/event-stream")


def _usage(captions: Captions) -> Json:
    return {"type": "duration", "seconds": math.ceil((captions.transcript.duration_ms or 0) / 1000)}


def _verbose(captions: Captions, task: str, with_words: bool) -> Json:
    transcript = captions.transcript
    body: Json = {
        "task": task,
        "language": language_name(transcript.language).lower() if transcript.language else "unknown",
        "duration": (transcript.duration_ms or 0) / 1000,
        "text": transcript.text,
        "segments": whisper_segments(captions.cues),
        "usage": _usage(captions),
    }
    if with_words:
        body["words"] = list(map(timed_word, transcript.words))
    return body
