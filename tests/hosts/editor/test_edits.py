"""The edits as pure functions: examples, and seeded runs of random ones."""

import random
from dataclasses import replace
from fractions import Fraction
from itertools import pairwise

import pytest

from tests.hosts.editor.driving import spoken
from wordcue.captions.dialogue import undashed
from wordcue.captions.presets import load_preset
from wordcue.captions.track import make_track
from wordcue.core.errors import UsageError
from wordcue.core.model import Picture, Transcript, Word
from wordcue.core.track import Cue
from wordcue.formats.reading import parse_captions
from wordcue.formats.transcript_json import load_saved
from wordcue.hosts.editor.edits import cues, people, text, times
from wordcue.hosts.editor.edits.breaking import rebroken
from wordcue.hosts.editor.edits.draft import Draft, ink
from wordcue.hosts.editor.edits.retyping import retyped, tidied
from wordcue.hosts.editor.rows import Rows
from wordcue.hosts.editor.work_file import Subject, WorkFile, captions_of

PIECES = [
    "the",
    "the",
    "cat",
    "Sat,",
    "on",
    "a",
    "mat.",
    "-",
    "?",
    "«",
    "»",
    "♪",
    "東京",
    "に",
    "。",
    "「",
    "שלום",
    "😀",
]
PIECES += [
    "\u00a0",
    "\u3000",
    "\u200f",
    "\n",
    " ",
    " ",
    " ",
    " ",
    " ",
    " ",
    "4.5",
    "ที่นี่",
    "e\u0301",
    "\t",
    "\x00",
    "...",
]
PRESETS = ("default", "shorts", "netflix", "bbc", "one-word")


def draft_of(transcript, preset="default"):
    transcript = replace(transcript, picture=Picture(1920, 1080, Fraction(30000, 1001)))
    return Draft(replace(transcript, words=()), make_track(transcript, load_preset(preset)), load_preset(preset))


def conversation(rng, turns=30):
    lines, start_ms = [], 0
    for _ in range(turns):
        words = rng.choices(["we", "never", "found", "the", "harbour", "(again)", "and", "so"], k=rng.randint(1, 12))
        lines.append((rng.choice("12"), start_ms, " ".join(words).capitalize() + "."))
        start_ms += 300 * len(words) + rng.choice((0, 100, 2000))
    transcript = spoken(lines)
    return replace(transcript, words=tuple(replace(word, ends_cue=False) for word in transcript.words))


def said(draft):
    return [(word.text, word.start_ms, word.end_ms) for cue in draft.cues for word in undashed(cue).words]


def times_after(before, after):
    words = tuple(Word(part, 1000 + 300 * n, 1300 + 300 * n, 0.5) for n, part in enumerate(before.split()))
    return [(w.text, w.start_ms, w.end_ms) for w in retyped(Cue(1000, 3000, (words,)), after, "en").words]


@pytest.mark.parametrize(
    ("before", "after", "expected"),
    [
        ("a b c", "a X c", [("a", 1000, 1300), ("X", 1300, 1600), ("c", 1600, 1900)]),
        ("a b c", "a\nc", [("a", 1000, 1300), ("c", 1600, 1900)]),
        ("a b c", "a bc", [("a", 1000, 1300), ("bc", 1300, 1900)]),
        ("ab c", "a b c", [("a", 1000, 1150), ("b", 1150, 1300), ("c", 1300, 1600)]),
        ("a c", "a b c", [("a", 1000, 1150), ("b", 1150, 1300), ("c", 1300, 1600)]),
        ("b", "a b", [("a", 1000, 1150), ("b", 1150, 1300)]),
        ("a", "a b", [("a", 1000, 1300), ("b", 1300, 3000)]),
        ("um so yes", "So, yes!", [("So,", 1300, 1600), ("yes!", 1600, 1900)]),
        ("oui non", "- oui\u00a0? non", [("- oui\u00a0?", 1000, 1300), ("non", 1300, 1600)]),
    ],
)
def test_times_follow_typed_words(before, after, expected):
    assert times_after(before, after) == expected


@pytest.mark.parametrize("seed", range(10))
def test_a_cue_holds_whatever_is_typed(seed):
    rng, cue = random.Random(seed), Cue(1000, 9000, ())
    for _ in range(150):
        start, end = sorted(rng.choices(range(len(cue.text) + 1), k=2))
        typed = cue.text[:start] + "".join(rng.choices(PIECES, k=rng.randint(0, 6))) + cue.text[min(end, start + 9) :]
        cue = retyped(cue, typed[:80], "ja" if seed % 2 else None)
        assert cue.text == tidied(typed[:80])
        assert all(1000 <= word.start_ms <= word.end_ms <= 9000 and word.text.strip() for word in cue.words)
        assert all(one.end_ms <= other.start_ms for one, other in pairwise(cue.words))


def test_typing_keeps_styles_and_the_doubt_of_other_words():
    draft = text.toggle(draft_of(spoken()), 0, ink("We met"), ink("We met Shivon in"), "italic")
    words = text.retype(draft, 0, "I met Shivon at Cork.").cues[0].words
    assert [(bool(w.runs), w.confidence) for w in words] == [(False, 1), (False, 1), (True, 0.4), (True, 1), (False, 1)]


def rearranged(rng, draft):
    index = rng.randrange(len(draft.cues))
    cue = draft.cues[index]
    place, near_ms = rng.randint(0, ink(cue.text)), rng.randint(-900, 900)
    return rng.choice(
        [
            lambda: cues.split(draft, index, place),
            lambda: cues.merge(draft, index),
            lambda: cues.move_back(draft, index, place),
            lambda: cues.move_on(draft, index, place),
            lambda: times.set_start(draft, index, cue.start_ms + near_ms),
            lambda: times.set_end(draft, index, cue.end_ms + near_ms),
            lambda: text.toggle(draft, index, place, place + 5, "italic"),
            lambda: people.assign(draft, index, place, place + rng.choice((0, 9)), rng.choice("12")),
            lambda: rebroken(draft, load_preset(rng.choice(PRESETS))) if rng.random() < 0.3 else draft,
        ]
    )()


@pytest.mark.parametrize("seed", range(6))
def test_rearranging_loses_no_word_or_time_and_the_page_and_file_keep_up(seed, tmp_path):
    rng = random.Random(seed)
    draft = draft_of(conversation(rng))
    words, rows, file = said(draft), Rows(draft), WorkFile(Subject("key"), tmp_path, "talk")
    for _ in range(50):
        try:
            draft = rearranged(rng, draft)
        except UsageError:
            continue
        assert said(draft) == words
        assert all(cue.start_ms < cue.end_ms for cue in draft.cues)
        assert all(one.end_ms <= other.start_ms for one, other in pairwise(draft.cues))
        rows.follow(draft)
        assert [row | {"key": 0} for row in rows.rows] == [row | {"key": 0} for row in Rows(draft).rows]
        assert len({row["key"] for row in rows.rows}) == len(draft.cues)
        assert load_saved(file.text(draft), "file") == (captions_of(draft).transcript, draft.track)


def test_edges_set_by_hand_outlast_new_breaks():
    draft = times.set_end(times.set_start(draft_of(spoken()), 1, 3203), 1, 8675)
    again = rebroken(rebroken(draft, load_preset("shorts")), load_preset("netflix"))
    assert 3203 in {cue.start_ms for cue in again.cues} and 8675 in {cue.end_ms for cue in again.cues}


def test_dashes_follow_the_turns_of_a_file_that_names_nobody():
    track = parse_captions(b"1\n00:00:01,000 --> 00:00:05,000\n- Are you coming?\n- Not today.\n", "a.srt").track
    draft = Draft(Transcript(()), track, load_preset())
    apart = cues.split(draft, 0, ink("- Are you coming?"))
    assert [cue.text for cue in apart.cues] == ["Are you coming?", "Not today."]
    assert [cue.text for cue in rebroken(draft, load_preset("shorts")).cues] == ["Are you coming?", "Not today."]
    assert (
        cues.merge(cues.split(draft, 0, ink("- Are you coming? - Not")), 0).cues[0].text
        == "-Are you coming?\n-Not today."
    )


def test_unspaced_writing_splits_at_the_very_cursor():
    draft = draft_of(Transcript((Word("東京大学に行く", 0, 2400),), "ja"))
    assert [cue.text for cue in cues.split(draft, 0, 2).cues] == ["東京", "大学に行く"]


def test_finding_crosses_lines_and_minds_words_and_case():
    draft = text.retype(draft_of(spoken()), 0, "The cat\nscatters a.b")

    def found(wanted, match_case=False, whole_words=False):
        pattern = text.pattern_for(wanted, match_case=match_case, whole_words=whole_words)
        return [match for index, _, match in text.matches(draft, pattern) if not index]

    assert (found("CAT"), found("cat", whole_words=True), found("CAT", True)) == (["cat", "cat"], ["cat"], [])
    assert (found("cat scat"), found("."), found("c.t")) == (["cat\nscat"], ["."], [])
