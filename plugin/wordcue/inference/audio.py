"""The one form of audio that every network hears."""

import numpy as np
from numpy.typing import NDArray

SAMPLE_RATE_HZ = 16_000
SAMPLES_PER_MS = SAMPLE_RATE_HZ // 1000

Floats = NDArray[np.float32]
Audio = Floats  # mono, at SAMPLE_RATE_HZ
