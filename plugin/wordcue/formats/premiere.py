"""Premiere Pro's transcript JSON, for text-based editing. Times run from the clip's start, whatever its timecode."""

import json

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
# A fixed UUID, so that the same words always give the same file.
SPEAKER = {"id": "5b0c7a52-93e1-4d68-8f0a-6c1d2e47b9a3", "name": "Speaker 1"}


def write(document: Document) -> str:
    if not document.transcript.words:
        raise WordcueError("No words were found, and a Premiere transcript can't be empty. Leave that format out.")
    tag = document.language.lower()
    language = LANGUAGES.get(tag) or LANGUAGES.get(tag.partition("-")[0], UNKNOWN_LANGUAGE)
    segments = [_segment(paragraph, language) for paragraph in paragraphs(document.transcript)]
    return json.dumps({"language": language, "segments": segments, "speakers": [SPEAKER]}, ensure_ascii=False) + "\n"


def _segment(paragraph: Paragraph, language: str) -> dict[str, object]:
    words = paragraph.words
    return {
        **_span(min(word.start_ms for word in words), max(word.end_ms for word in words)),
        "language": language,
        "speaker": SPEAKER["id"],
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
