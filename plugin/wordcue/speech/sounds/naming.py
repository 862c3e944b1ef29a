"""What Whisper, which learnt from subtitles for the deaf, would write in brackets for a sound."""

import heapq
from collections import defaultdict

import numpy as np

from wordcue.backends.whisper.decoding import log_softmax
from wordcue.backends.whisper.features import log_mel
from wordcue.backends.whisper.network import Network
from wordcue.inference.audio import Audio
from wordcue.speech.sounds.labels import label_for

NAMING_MODEL = "openai/whisper-small"
LONGEST_SAMPLE_MS, PADDED_MS = 8000, 10_000  # it names sounds as well as with its usual 30 s, in a quarter of the time
OPENERS = (" (", " [")  # subtitlers who write round brackets have other habits than those who write square ones
MOST_STEPS = 24  # of the decoder, for one sound
BRANCHES = 32
LEAST_PROBABILITY = 0.005  # of a description that is worth spelling out further


def label_shares(network: Network, audio: Audio) -> dict[str, float]:
    """Each label's probability. The likeliest descriptions are spelt out, each only until it names a sound."""
    vocabulary = network.vocabulary
    encoded = network.encode(log_mel(audio, network.config.mel_bands, PADDED_MS))
    prompt = vocabulary.prompt("en")
    openings = (vocabulary.tokenizer.encode(opener, add_special_tokens=False).ids for opener in OPENERS)
    unfinished = sorted((-1 / len(OPENERS), [*prompt, *opening]) for opening in openings)  # a heap, likeliest first
    shares: defaultdict[str, float] = defaultdict(float)
    fed: list[int] = []
    for _ in range(MOST_STEPS):
        if not unfinished or -unfinished[0][0] < LEAST_PROBABILITY:
            break
        negated, tokens = heapq.heappop(unfinished)
        known = next(place for place, token in enumerate([*tokens[:-1], None]) if fed[place : place + 1] != [token])
        odds, fed = np.exp(log_softmax(encoded.step(tokens[known:], known).logits[-1])), tokens
        for token in np.argpartition(-odds, BRANCHES)[:BRANCHES].tolist():
            text = vocabulary.decode([*tokens[len(prompt) :], token]).lower()
            if label := label_for(text):
                shares[label] -= negated * float(odds[token])
            elif token < vocabulary.end and ")" not in text and "]" not in text:
                heapq.heappush(unfinished, (negated * float(odds[token]), [*tokens, token]))
    return dict(shares)
