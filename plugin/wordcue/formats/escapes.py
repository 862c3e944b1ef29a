"""Keeping the user's text from being read as markup, and getting it back.

SRT has no escapes, and most players hand its text to an ASS renderer. So a word joiner, which has no width, goes inside
whatever would be markup. Nothing invisible stops such a renderer from hiding all between braces, so they become their
full-width forms, marked by a joiner.
"""

import re

JOINER = "\u2060"
_CONTROLS = dict.fromkeys([*range(0x20), *range(0x7F, 0xA0), 0x2028, 0x2029, 0xFFFE, 0xFFFF], " ")
_BACKSLASH = {ord("\\"): f"\\{JOINER}"}
_ENTITIES = {ord("&"): "&amp;", ord("<"): "&lt;", ord(">"): "&gt;"}
SRT_CHARACTERS = _CONTROLS | _BACKSLASH | {ord("{"): f"{JOINER}｛", ord("}"): f"{JOINER}｝"}
_VTT = _CONTROLS | _BACKSLASH | _ENTITIES
_ASS = _CONTROLS | _BACKSLASH | {ord("{"): r"\{", ord("}"): r"\}"}
_XML = _CONTROLS | _ENTITIES | {ord('"'): "&quot;"}
SRT_MARKUP = re.compile(r"<|&(?=#?\w+;)|--(?=>)")


def escape_srt(text: str) -> str:
    return SRT_MARKUP.sub(lambda markup: markup[0] + JOINER, text.translate(SRT_CHARACTERS))


def escape_vtt(text: str) -> str:
    return text.translate(_VTT)


def escape_ass(text: str) -> str:
    return text.translate(_ASS)


def escape_xml(text: str) -> str:
    return text.translate(_XML)


def one_line(text: str) -> str:
    return text.translate(_CONTROLS)


def restore(text: str) -> str:
    """The user's text again. Call it last, once tags, entities and ASS escapes have been read."""
    return text.replace(f"{JOINER}｛", "{").replace(f"{JOINER}｝", "}").replace(JOINER, "")
