"""Languages as people name them, and the one code that wordcue uses for each: ISO 639-1, or else 639-3."""

import re
from functools import cache
from typing import TYPE_CHECKING

from wordcue.core.errors import UsageError

if TYPE_CHECKING:
    from iso639 import Lang

# Where everyday use and the standard differ.
_EVERYDAY_NAMES = {"el": "Greek", "pa": "Punjabi", "ps": "Pashto", "yue": "Cantonese"}
_ALIASES = {
    **{name.casefold(): code for code, name in _EVERYDAY_NAMES.items()},
    **{"mandarin": "zh", "farsi": "fa", "myanmar": "my", "nynorsk": "nn", "bokmål": "nb", "bokmal": "nb"},
    **{"iw": "he", "jw": "jv", "in": "id"},
}
# Speech models know these by the wider name.
_WIDER = {"cmn": "zh", "nb": "no", "fil": "tl", "arb": "ar", "pes": "fa", "zsm": "ms", "swh": "sw", "npi": "ne"}
_TAG = re.compile(r"([a-z]{2,3})(?:[-_.@][\w.@-]+)?")


def parse_language(text: str) -> str:
    """The code for a code, a tag such as pt-BR or an English name, in any case."""
    typed = " ".join(text.casefold().split())
    key = tag[1] if (tag := _TAG.fullmatch(typed)) else _without_remark(typed)
    language = _find(_ALIASES.get(key, key)) or _by_name().get(key)
    if language is None:
        raise UsageError(
            f"There is no language '{text}'. Give a code or an English name, such as de or German, "
            "or leave it out to have it detected."
        )
    code = language.pt1 or language.pt3
    return _WIDER.get(code, code)


def base_language(language: str | None) -> str:
    """A language's code without its region or script: "pt" for "pt-BR"."""
    return (language or "").lower().replace("_", "-").partition("-")[0]


def language_name(code: str) -> str:
    """In English. A code that names no language comes back as it is."""
    language = _find(code)
    return _EVERYDAY_NAMES.get(code) or (_without_remark(language.name) if language else code)


def three_letter(code: str, *, bibliographic: bool = False) -> str:
    """ISO 639-2, as containers want it: deu for MP4, and the bibliographic ger for Matroska."""
    language = _find(code)
    if language is None:
        return "und"
    return (language.pt2b if bibliographic else language.pt2t) or language.pt3


def _find(code: str) -> "Lang | None":
    from iso639 import Lang, is_language  # its tables take 50 ms to load

    language = Lang(code) if is_language(code, ("pt1", "pt2b", "pt3")) else None
    return language if language and language.scope() != "Special" else None


@cache
def _by_name() -> "dict[str, Lang]":
    from iso639 import iter_langs

    # The widely spoken come last, so that they win a shared name.
    languages = sorted((each for each in iter_langs() if _find(each.pt3)), key=lambda each: bool(each.pt1))
    return {_without_remark(name).casefold(): each for each in languages for name in (each.name, *each.other_names())}


def _without_remark(name: str) -> str:
    return name.partition("(")[0].strip()
