"""OpenAI's Whisper: 100 languages and translation, with word times from the same encoder pass as the text."""

from wordcue.backends.whisper.backend import DEFAULT_MODEL, TRANSLATING_MODEL, WhisperBackend

__all__ = ["DEFAULT_MODEL", "TRANSLATING_MODEL", "WhisperBackend"]
