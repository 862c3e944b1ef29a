"""Whisper's vocabulary: its control tokens, and which tokens make which word."""

import json
from bisect import bisect_left, bisect_right
from collections.abc import Container, Sequence
from pathlib import Path

from tokenizers import Tokenizer, decoders, models, pre_tokenizers

from wordcue.core.model import Word
from wordcue.text.words import split_words

TOKENIZER_FILE = "tokenizer.json"
ENGLISH_ONLY_END = 50256  # the multilingual vocabulary is one longer
_CODES = {"jw": "jv", "iw": "he"}  # where Whisper's differ from ISO 639-1
_FILED_UNDER = {"nb": "no", "fil": "tl", "cmn": "zh", "yue": "zh"}
_OPENAI_LANGUAGES = (
    "af am ar as az ba be bg bn bo br bs ca cs cy da de el en es et eu fa fi fo fr gl gu ha haw he hi hr ht hu hy id "
    "is it ja jv ka kk km kn ko la lb ln lo lt lv mg mi mk ml mn mr ms mt my ne nl nn no oc pa pl ps pt ro ru sa sd "
    "si sk sl sn so sq sr su sv sw ta te tg th tk tl tr tt uk ur uz vi yi yo zh"
)
LANGUAGES = tuple(_OPENAI_LANGUAGES.split())  # that all of OpenAI's multilingual models have
_BROKEN = "\ufffd"  # stands for bytes that make no character


def code_among(language: str, codes: Container[str]) -> str | None:
    """The language itself, or the one that Whisper files it under, or None if `codes` has neither."""
    return next((code for code in (language, _FILED_UNDER.get(language, language)) if code in codes), None)


class Vocabulary:
    """The prompt is built from these tokens, so it doesn't matter which kind of generation config a model has."""

    def __init__(self, folder: Path) -> None:
        self.tokenizer = _read_tokenizer(folder)
        self.end, self.start, self._translate, self._transcribe, self._untimed = (
            self._control(name)
            for name in ("endoftext", "startoftranscript", "translate", "transcribe", "notimestamps")
        )
        self.no_speech = self._untimed - 1  # by position: it has had two names
        self.first_time = self._untimed + 1  # and older tokenizers leave the times out
        tokens = range(self.start + 1, self._translate)
        codes = {str(self.tokenizer.id_to_token(token)).strip("<|>"): token for token in tokens}
        self.languages: dict[str, int] = {_CODES.get(code, code): token for code, token in codes.items()}
        if self.end == ENGLISH_ONLY_END:
            self.languages = {"en": self.languages["en"]}

    def _control(self, name: str) -> int:
        token: int | None = self.tokenizer.token_to_id(f"<|{name}|>")
        if token is None:
            raise KeyError(f"<|{name}|>")
        return token

    def code_for(self, language: str) -> str | None:
        return code_among(language, self.languages)

    def prompt(self, language: str, *, translate: bool = False, timed: bool = False) -> list[int]:
        task = [self.languages[self.code_for(language) or language], self._translate if translate else self._transcribe]
        return [self.start, *(task if len(self.languages) > 1 else []), *([] if timed else [self._untimed])]

    def earlier(self, text: str) -> list[int]:
        """To stand before a prompt, as if `text` had just been said."""
        return [self._control("startofprev"), *self.tokenizer.encode(f" {text}", add_special_tokens=False).ids]

    def decode(self, tokens: Sequence[int]) -> str:
        return str(self.tokenizer.decode(list(tokens)))

    def words(self, tokens: Sequence[int], language: str | None) -> tuple[list[Word], list[range]]:
        """The words that text tokens spell, and where each lies among the tokens."""
        text = self.decode(tokens).replace(_BROKEN, "")
        words = split_words(text, language)
        return words, self._locate(words, tokens)

    def _locate(self, words: Sequence[Word], tokens: Sequence[int]) -> list[range]:
        """Each word's tokens, without its punctuation. A token may hold part of a character, or of two words."""
        stops = [len(_squeezed(self.decode(tokens[: index + 1]))) for index in range(len(tokens))]
        ranges, offset = [], 0
        for word in words:
            text = _squeezed(word.text)
            spoken = [index for index, character in enumerate(text) if character.isalnum()] or [0]
            first = min(bisect_right(stops, offset + spoken[0]), len(tokens) - 1)
            while first and stops[first - 1] == offset + spoken[0] and self.decode(tokens[:first]).endswith(_BROKEN):
                first -= 1
            last = min(bisect_left(stops, offset + spoken[-1] + 1), len(tokens) - 1)
            ranges.append(range(first, last + 1))
            offset += len(text)
        return ranges


def _squeezed(text: str) -> str:
    return "".join(text.replace(_BROKEN, "").split())


def _read_tokenizer(folder: Path) -> Tokenizer:
    """Older fine-tunes have only the parts that tokenizer.json is made from."""
    if (folder / TOKENIZER_FILE).exists() or not (folder / "vocab.json").exists():
        return Tokenizer.from_buffer((folder / TOKENIZER_FILE).read_bytes())
    ids = json.loads((folder / "vocab.json").read_bytes()) | json.loads((folder / "added_tokens.json").read_bytes())
    lines = (folder / "merges.txt").read_text("utf-8").splitlines()
    merges = [line.partition(" ")[::2] for line in lines if line and not line.startswith("#version")]
    tokenizer = Tokenizer(models.BPE(ids, merges))
    tokenizer.pre_tokenizer = pre_tokenizers.ByteLevel(add_prefix_space=False)
    tokenizer.decoder = decoders.ByteLevel()
    return tokenizer
