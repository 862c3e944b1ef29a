"""A row for each word, for spreadsheets and scripts."""

import csv
import io

from wordcue.captions.dialogue import undashed
from wordcue.captions.speakers import speaker_names
from wordcue.formats.document import Document
from wordcue.formats.escapes import one_line

# A spreadsheet runs a cell that starts with one of these as a formula, unless an apostrophe comes first.
FORMULA_STARTS = ("=", "+", "-", "@")


def write_csv(document: Document) -> str:
    return _table(document, ",")


def write_tsv(document: Document) -> str:
    return _table(document, "\t")


def _table(document: Document, delimiter: str) -> str:
    table = io.StringIO()
    # All text is quoted, so a spreadsheet that splits at semicolons can't find a formula inside a word.
    rows = csv.writer(table, delimiter=delimiter, lineterminator="\n", quoting=csv.QUOTE_NONNUMERIC)
    names = speaker_names(document.track.speakers)
    table.write(delimiter.join(["start", "end", "text", "confidence", "cue", *["speaker"] * bool(names)]) + "\n")
    for number, cue in enumerate(document.cues, 1):
        for word in undashed(cue).words:
            speaker = [_cell(names.get(word.speaker or "", ""))] * bool(names)
            times = word.start_ms / 1000, word.end_ms / 1000
            rows.writerow([*times, _cell(word.text), round(word.confidence, 3), number, *speaker])
    return table.getvalue()


def _cell(text: str) -> str:
    text = one_line(text).strip()
    return f"'{text}" if text.startswith(FORMULA_STARTS) else text
