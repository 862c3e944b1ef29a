"""Word, character and boundary errors of transcripts against a folder of references."""

import json
import unicodedata
from dataclasses import dataclass, field
from pathlib import Path

import jiwer
from whisper_normalizer.english import EnglishTextNormalizer

CLOSE_MS = 50


def plain(text: str) -> str:
    """Lower case without punctuation. Combining marks stay, as Hindi's vowels are among them."""
    kept = (char if unicodedata.category(char)[0] in "LMN" else " " for char in unicodedata.normalize("NFKC", text))
    return " ".join("".join(kept).casefold().split())


def run_together(text: str) -> str:
    return plain(text).replace(" ", "")


NORMALISERS = {"english": EnglishTextNormalizer(), "words": plain, "characters": lambda t: " ".join(run_together(t))}


@dataclass
class Score:
    units: int = 0
    errors: int = 0
    boundary_errors_ms: list[float] = field(default_factory=list)

    def add_text(self, said: str, heard: str) -> None:
        self.units += len(said.split())
        if said.split():
            edits = jiwer.process_words(said, heard)
            self.errors += edits.substitutions + edits.deletions + edits.insertions
        else:
            self.errors += len(heard.split())

    def add_times(self, table: Path, words: list[dict]) -> None:
        """Starts and ends of the words that were heard right. The table has start, end and word, in seconds."""
        rows = [line.split("\t") for line in table.read_text("utf-8").splitlines()]
        said = " ".join(run_together(row[2]) or "_" for row in rows)
        heard = " ".join(run_together(word["text"]) or "_" for word in words)
        for chunk in jiwer.process_words(said, heard).alignments[0]:
            if chunk.type == "equal":
                for row, word in zip(
                    rows[chunk.ref_start_idx : chunk.ref_end_idx], words[chunk.hyp_start_idx :], strict=False
                ):
                    for truth, edge in zip(row, ("start", "end"), strict=False):
                        self.boundary_errors_ms.append(1000 * abs(word[edge] - float(truth)))

    def figures(self) -> dict[str, str]:
        share = f" ({self.errors / self.units:.2%})" if self.units else ""
        figures = {"errors": f"{self.errors} of {self.units}{share}"}
        if times := self.boundary_errors_ms:
            figures["boundary error"] = f"{sum(times) / len(times):.1f} ms"
            figures[f"within {CLOSE_MS} ms"] = f"{sum(error <= CLOSE_MS for error in times) / len(times):.1%}"
        return figures


def score(clips: list[Path], outputs: Path, unit: str = "english") -> Score:
    """Each clip has CLIP.txt and perhaps CLIP.words.tsv beside it. One without CLIP.json in `outputs` is all missed."""
    total, normalise = Score(), NORMALISERS[unit]
    for clip in clips:
        output = outputs / f"{clip.stem}.json"
        words = json.loads(output.read_bytes())["words"] if output.exists() else []
        if (reference := clip.with_suffix(".txt")).exists():
            said = " ".join(reference.read_text("utf-8").split())
            total.add_text(normalise(said), normalise(" ".join(word["text"] for word in words)))
        if (table := clip.with_suffix(".words.tsv")).exists():
            total.add_times(table, words)
    return total
