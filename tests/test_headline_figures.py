"""The README's accuracy, through the command with no options. Each bound is a little above the published figure."""

import statistics
import subprocess
import sys

from benchmarks.scoring import score


def scored(shared, tmp_path, *sets):
    clips = [path for name in sets for path in sorted((shared / "speech" / name).iterdir())]
    clips = [path for path in clips if path.suffix not in (".txt", ".tsv", ".md")]
    subprocess.run([sys.executable, "-m", "wordcue_cli", *clips, "-f", "json", "-d", tmp_path], check=True)
    return score(clips, tmp_path)


def test_word_errors(shared, tmp_path):
    result = scored(shared, tmp_path, "librispeech", "talks")
    assert result.units > 1000 and result.errors / result.units < 0.036


def test_boundary_error(shared, tmp_path):
    errors_ms = scored(shared, tmp_path, "timit").boundary_errors_ms
    assert len(errors_ms) > 1200 and statistics.mean(errors_ms) < 17.5
