"""Premiere Pro's transcript JSON, for text-based editing. Times run from the clip's start, whatever its timecode."""

import json
from uuid import UUID

from wordcue.captions.speakers import speaker_names
from wordcue.core.errors import WordcueError
from wordcue.formats.document import Document
from wordcue.formats.prose import Paragraph, paragraphs

UNKNOWN_LANGUAGE = "??-??"
# Premiere's codes. Where it has two for a language, the first is taken for the bare one.
_CODES = (
    "en-us en-gb es-es de-de fr-fr ja-jp pt-br pt-pt ko-kr it-it ru-ru hi-in nb-no sv-se nl-nl da-dk id-id th-th "
    "vi-vn ms-my tr-tr pl-pl fil-ph te-in ml-in pa-in zh-hk"
)
LANGUAGES = {name: code for code in reversed(_CODES.split()) for name in (code, code.partition("-")[0])} | {
    "zh": "cmn-hans",
    "zh-tw": "cmn-hant",
    "zh-hant": "cmn-hant",
    "yue": "zh-hk",
    "no": "nb-no",
    "tl": "fil-ph",
}
# Fixed UUIDs, counted on from this one, so that the same words always give the same file.
FIRST_SPEAKER_ID = UUID("5b0c7a52-93e1-4d68-8f0a-6c1d2e47b9a3")


def write(document: Document) -> str:
    if not document.transcript.words:
        raise WordcueError("No words were found, and a Premiere transcript can't be empty. Leave that format out.")
    tag = document.language.lower()
    language = LANGUAGES.get(tag) or LANGUAGES.get(tag.partition("-")[0], UNKNOWN_LANGUAGE)
    names = speaker_names(document.track.speakers) or {"": "Speaker 1"}
    ids = {voice: str(UUID(int=FIRST_SPEAKER_ID.int + number)) for number, voice in enumerate(names)}
    segments = [
        _segment(paragraph, language, ids.get(paragraph.speaker or "", str(FIRST_SPEAKER_ID)))
        for paragraph in paragraphs(document.transcript)
    ]
    speakers = [{"id": ids[voice], "name": name} for voice, name in names.items()]
    return json.dumps({"language": language, "segments": segments, "speakers": speakers}, ensure_ascii=False) + "\n"


def _segment(paragraph: Paragraph, language: str, speaker_id: str) -> dict[str, object]:
    words = paragraph.words
    return {
        **_span(min(word.start_ms for word in words), max(word.end_ms for word in words)),
        "language": language,
        "speaker": speaker_id,
        "words": [
            {
                "text": word.text,
                **_span(word.start_ms, word.end_ms),
                "confidence": round(word.confidence, 3),
                "eos": ended,
                "tags": [],
                "type": "word" if any(map(str.isalnum, word.text)) else "punctuation",
            }
            for word, ended in zip(words, paragraph.ends_sentence, strict=True)
        ],
    }


def _span(start_ms: int, end_ms: int) -> dict[str, float]:
    return {"start": start_ms / 1000, "duration": (end_ms - start_ms) / 1000}
