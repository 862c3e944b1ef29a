"""Letters that Parakeet's vocabulary lacks. It writes <unk> for one, and the letters around it tell which it was.

Of the 25 alphabets, it lacks Greek's ς ΐ ΰ ϋ Ί Ύ Ώ Ϊ Ϋ, Russian's ё Ё, Bulgarian's ѝ, Ukrainian's curly apostrophe,
French's ÿ, and the capitals Ë Ï Ñ Ò Ù Û Ÿ Đ Ĺ Ŕ. It has no quotation marks, brackets or dashes either.
"""

import re

UNKNOWN_PIECE = "<unk>"
UNKNOWN = "\ufffd"
_UNACCENTED_TO_END = r"(?=[α-ωϊ]*(?![\w\ufffd]))"  # a Greek word has one accent, so the missing letter holds it
_RULES = [
    (re.compile(pattern), letter)
    for pattern, letter in [
        (r"(?<=[αεηιουωάέήίόύώϊ])\ufffd(?!\w)", "ς"),
        (r"(?<=[α-ωάέήίόύώϊ])σ(?![\w'\ufffd])", "ς"),
        (rf"^\ufffd(?=ρ|στε\b|σπ|μο|θη){_UNACCENTED_TO_END}", "Ώ"),
        (rf"^\ufffd(?=στ|π[νοαε]|ψ|φ|μν|λ[ηε]|δρα|δα|β){_UNACCENTED_TO_END}", "Ύ"),
        (rf"^\ufffd(?=σ[ωαοι]|δι|δρυ|χν|ν[αε]|ππ){_UNACCENTED_TO_END}", "Ί"),
        (rf"(?<=[αεοΑΕΟ])\ufffd(?=\w){_UNACCENTED_TO_END}", "ΐ"),
        (r"(?<=[αεοάέόΑΕΟΆΈΌ])\ufffd(?=\w)", "ϋ"),
        (r"(?<=[бпвмфрБПВМФР])\ufffd(?=[яюєї])", "'"),
        (r"(?<=[А-я])\ufffd(?=[а-я])", "ё"),
    ]
]


def restore_letters(word: str) -> str:
    """Any `UNKNOWN` that is left could be several things."""
    for pattern, letter in () if word.isascii() else _RULES:
        word = pattern.sub(letter, word)
    return word
