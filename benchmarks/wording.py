"""The time that the text stage takes.

python -m benchmarks.wording TEXT_FILE...      English talk, written word for word
"""

import gc
import sys
import time
from itertools import cycle, islice
from pathlib import Path

from wordcue import Word
from wordcue.text.style import restyle

WORD_MS = 400


def main() -> None:
    gc.disable()  # as `wordcue render` does
    texts = [text for name in sys.argv[1:] for text in Path(name).read_text("utf-8").split()]
    for count in (30_000, 300_000):
        words = [Word(text, n * WORD_MS, n * WORD_MS + 360) for n, text in enumerate(islice(cycle(texts), count))]
        started_s = time.process_time()
        restyle(words, "en")
        print(f"{count:,} words: {time.process_time() - started_s:.2f} s")


if __name__ == "__main__":
    main()
