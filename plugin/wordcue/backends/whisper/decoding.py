"""The rules of greedy decoding, over any runtime."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from wordcue.backends.whisper.features import frame_count, log_mel
from wordcue.backends.whisper.network import Network
from wordcue.inference.audio import Audio, Floats

LOOP_REPEATS, LOOP_TOKENS = 3, 24  # a loop is at least so many repeats, and at least so long
LONGEST_LOOP_TOKENS = 80
NO_SPEECH_PROBABILITY, DOUBTFUL_LOG_PROBABILITY = 0.6, -1.0  # the publisher's thresholds
LATEST_FIRST_PHRASE_FRAMES = 50


@dataclass(frozen=True, slots=True)
class Hypothesis:
    tokens: list[int]
    log_probs: list[float]
    attention: Floats  # (tokens + 1, heads, frames): while choosing each token, and after the last
    finished: bool = True  # False: it looped or ran out of room, and the rest of the audio is unheard

    def cut(self, length: int) -> "Hypothesis":
        return Hypothesis(self.tokens[:length], self.log_probs[:length], self.attention[: length + 1], finished=False)


def log_softmax(logits: Floats) -> Floats:
    shifted = logits - logits.max(axis=-1, keepdims=True)
    return np.asarray(shifted - np.log(np.exp(shifted).sum(axis=-1, keepdims=True)))


def loop_start(tokens: Sequence[int]) -> int | None:
    """Where the tokens began to repeat themselves, if they end in a loop."""
    for period in range(1, min(len(tokens) // LOOP_REPEATS, LONGEST_LOOP_TOKENS) + 1):
        length = max(period * LOOP_REPEATS, LOOP_TOKENS)
        if len(tokens) >= length and tokens[period - length :] == tokens[-length:-period]:
            return len(tokens) - length + period
    return None


class EncoderPass:
    """One pass of the encoder over a window, and all that the decoder can make of it."""

    def __init__(self, network: Network, audio: Audio) -> None:
        self._config, self._vocabulary = network.config, network.vocabulary
        self._frames = frame_count(audio)
        self._encoded = network.encode(log_mel(audio, network.config.mel_bands), self._frames)

    @property
    def features(self) -> Floats:
        """Of the audio alone: over the padding, blanks would swallow a short clip."""
        return self._encoded.features[: self._frames]

    def languages(self) -> dict[str, float]:
        """Each language's probability."""
        if len(self._vocabulary.languages) == 1:
            return dict.fromkeys(self._vocabulary.languages, 1.0)
        logits = self._encoded.step([self._vocabulary.start], 0).logits[0]
        shares = np.exp(log_softmax(logits[list(self._vocabulary.languages.values())]))
        return dict(zip(self._vocabulary.languages, shares.tolist(), strict=True))

    def decode(self, prompt: Sequence[int], *, timed: bool = False) -> Hypothesis:
        """The likeliest token at each step. With `timed`, a time stands before and after each phrase."""
        vocabulary = self._vocabulary
        step = self._encoded.step(prompt, 0)
        no_speech = np.exp(log_softmax(step.logits[prompt.index(vocabulary.start)])[vocabulary.no_speech])
        tokens: list[int] = []
        text: list[int] = []
        log_probs: list[float] = []
        attention: list[Floats] = []
        while True:
            attention.append(step.attention[-1, :, : self._frames])
            choices = log_softmax(self._allowed(step.logits[-1], tokens, timed))
            token = int(choices.argmax())
            looped = loop_start(text)
            if token == vocabulary.end or looped or len(prompt) + len(tokens) == self._config.max_tokens:
                break
            step = self._encoded.step([token], len(prompt) + len(tokens))
            tokens.append(token)
            text += [token] * (token < vocabulary.end)
            log_probs.append(float(choices[token]))
        hypothesis = Hypothesis(tokens, log_probs, np.stack(attention), finished=token == vocabulary.end)
        if looped:
            hypothesis = hypothesis.cut([index for index, each in enumerate(tokens) if each < vocabulary.end][looped])
        if no_speech > NO_SPEECH_PROBABILITY and np.mean(hypothesis.log_probs or [0]) < DOUBTFUL_LOG_PROBABILITY:
            return replace(hypothesis.cut(0), finished=True)
        return hypothesis

    def follow(self, prompt: Sequence[int], tokens: Sequence[int]) -> Floats | None:
        """The attention of the decoder as it reads a given text, or None if it has no room for that much."""
        if len(prompt) + len(tokens) > self._config.max_tokens:
            return None
        return self._encoded.step([*prompt, *tokens], 0).attention[len(prompt) - 1 :, :, : self._frames]

    def score(self, before: Sequence[int], trial: Sequence[int]) -> float:
        """The log-probability of `trial` after `before`, which must be what the decoder was last fed, or its start."""
        if len(before) + len(trial) > self._config.max_tokens:
            return -np.inf
        logits = self._encoded.step([before[-1], *trial[:-1]], len(before) - 1).logits
        return float(log_softmax(logits)[np.arange(len(trial)), trial].sum())

    def _allowed(self, logits: Floats, tokens: Sequence[int], timed: bool) -> Floats:
        vocabulary = self._vocabulary
        allowed = logits.copy()
        allowed[self._config.suppressed] = -np.inf
        allowed[vocabulary.end + 1 : vocabulary.first_time if timed else None] = -np.inf
        if timed:
            self._keep_phrases_timed(allowed, tokens)
        elif not tokens:
            allowed[vocabulary.end] = -np.inf  # whether there is speech is judged on the whole text
        return allowed

    def _keep_phrases_timed(self, logits: Floats, tokens: Sequence[int]) -> None:
        """Times come in pairs around text, never go back, and stay inside the audio."""
        end, first_time = self._vocabulary.end, self._vocabulary.first_time
        text, times = logits[:end], logits[first_time:]
        so_far = [token - first_time for token in tokens if token >= first_time]
        in_phrase = len(so_far) % 2
        times[self._frames + 1 :] = -np.inf
        if not tokens:
            logits[: end + 1] = times[LATEST_FIRST_PHRASE_FRAMES + 1 :] = -np.inf
        elif in_phrase and tokens[-1] >= first_time:
            times[:] = -np.inf
        else:
            times[: so_far[-1] + in_phrase] = -np.inf
            if not in_phrase:
                text[:] = -np.inf
            # A time's probability is spread over its neighbours, so it is all times together that must beat the text.
            if np.logaddexp.reduce(times) > logits[: end + 1].max():
                logits[: end + 1] = -np.inf
