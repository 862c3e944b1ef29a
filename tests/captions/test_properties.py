"""For any words and any preset: nothing is lost, nothing overlaps, and the limits hold wherever they can."""

from dataclasses import replace
from fractions import Fraction
from itertools import pairwise
from random import Random

from hypothesis import given, settings
from hypothesis import strategies as st

from wordcue.captions import segmenter
from wordcue.captions.check import check
from wordcue.captions.presets import load_preset, preset_names
from wordcue.captions.rules import Rules
from wordcue.captions.segmenter import segment
from wordcue.captions.speakers import Cast, name_speakers, with_labels
from wordcue.core.model import Picture, Transcript, Word, join_words
from wordcue.core.track import Track
from wordcue.text.width import width

VOCABULARY = [
    "a",
    "the",
    "of",
    "and",
    "is",
    "we",
    "model",
    "Dr.",
    "Smith",
    "U.S.",
    "40",
    "km,",
    "yes.",
    "why?",
    "everything",
    "understanding",
    "café",
    "it's",
    "No!",
]
RATES = st.sampled_from([None, *map(Fraction, ("24", "25", "30000/1001", "60", "15", "2983/100", "120", "1"))])
PRESETS = st.builds(
    lambda name, language: load_preset(name, language=language).rules,
    st.sampled_from(preset_names()),
    st.sampled_from(["en", "ja", "ru"]),
)
ANY_RULES = PRESETS | st.builds(
    Rules,
    max_line_length=st.integers(4, 80),
    max_lines=st.integers(1, 4),
    max_words=st.integers(0, 6),
    max_cps=st.integers(0, 30),
    max_wpm=st.sampled_from([0, 160]),
    min_duration_ms=st.integers(0, 1500),
    max_duration_ms=st.integers(1600, 9000),
    min_gap_frames=st.integers(0, 5),
    close_gaps_ms=st.integers(0, 1500),
    linger_ms=st.integers(0, 1000),
    max_pause_ms=st.integers(0, 3000),
    shot_changes=st.booleans(),
)
ANY_WORD = st.builds(
    Word,
    st.sampled_from([*VOCABULARY, "今日は", "。", "「", "ไทย", "!", "«", "x" * 60, "two words", "晴れです" * 12])
    | st.text(max_size=6),
    st.integers(0, 20_000),
    st.integers(0, 40_000),
    joined=st.booleans(),
    speaker=st.sampled_from([None, "a", "a", "a", "b"]),
    ends_cue=st.sampled_from([False] * 15 + [True]),
)


@st.composite
def wild_transcripts(draw):
    words = draw(st.lists(ANY_WORD, max_size=40))
    if draw(st.booleans()):
        words.sort(key=lambda word: word.start_ms)
    return Transcript(
        tuple(words),
        draw(st.sampled_from([None, "en", "ja", "de", "xx"])),
        draw(st.none() | st.integers(0, 30_000)),
        Picture(1920, 1080, draw(RATES)),
        tuple(sorted(draw(st.lists(st.integers(0, 22_000), max_size=25)))),
    )


@st.composite
def speech(draw):
    """Words at a speaker's pace, with pauses, and a video with cuts at least a second and a half apart."""
    random = draw(st.builds(Random, st.integers(0, 10**6)))
    words, now_ms = [], random.randrange(2000)
    for _ in range(draw(st.integers(8, 120))):
        length_ms = random.randrange(300, 600)
        words.append(Word(random.choice(VOCABULARY), now_ms, now_ms + length_ms))
        now_ms += length_ms + random.choice([0] * 10 + [40, 200, 450, 700, 1100, 1600, 4000])
    shots_ms = [cut_ms + random.randrange(1500) for cut_ms in range(0, now_ms, 3000) if random.random() < 0.7]
    return Transcript(tuple(words), "en", now_ms + 3000, Picture(1920, 1080, draw(RATES)), tuple(shots_ms))


def without_dashes(text):
    return "".join(text.replace("-", "").split())


@settings(max_examples=100)
@given(wild_transcripts(), ANY_RULES)
def test_any_words_come_out_once_in_order_and_within_the_limits(transcript, rules):
    cues = segment(transcript, rules)

    assert without_dashes("".join(cue.text for cue in cues)) == without_dashes(transcript.text)
    assert all(before.end_ms <= after.start_ms for before, after in pairwise(cues))
    for cue in cues:
        assert 0 <= cue.start_ms < cue.end_ms <= cue.start_ms + rules.max_duration_ms
        assert 1 <= len(cue.lines) <= rules.max_lines
        for line in cue.lines:
            assert len(line) == 1 or width(join_words(line)) <= rules.max_line_length
    breaches = check(cues, rules, frame_rate=transcript.picture.frame_rate)
    assert not [breach for breach in breaches if breach.rule in ("gap", "overlap", "order", "words")]


@settings(max_examples=120)
@given(speech(), PRESETS)
def test_speech_breaks_no_rule_but_reading_speed(transcript, rules):
    cues = segment(transcript, rules)

    assert [word for cue in cues for word in cue.words] == list(transcript.words)
    seen = check(cues, rules, frame_rate=transcript.picture.frame_rate, shots_ms=transcript.shots_ms)
    assert [breach for breach in seen if breach.rule != "reading-speed"] == []


@settings(max_examples=80)
@given(speech(), PRESETS, st.integers(0, 999), st.floats(0.5, 1))
def test_quick_talk_keeps_people_apart_and_every_cue_near_its_speech(transcript, rules, seed, pace):
    random, speaker, words = Random(seed), "a", []
    for word in transcript.words:
        speaker = random.choice("abc") if random.random() < 0.25 else speaker
        words.append(replace(word, start_ms=int(word.start_ms * pace), end_ms=int(word.end_ms * pace), speaker=speaker))
    transcript = name_speakers(
        replace(transcript, words=tuple(words), picture=None, shots_ms=None), Cast(names=("Al",))
    )

    cues = segment(transcript, rules, labelled=transcript.speakers)

    for cue in cues:
        assert all(len({word.speaker for word in line}) == 1 for line in cue.lines)
        assert cue.lines[-1][0].text.startswith("-") == (cue.words[0].speaker != cue.words[-1].speaker)
        assert -500 <= cue.start_ms - cue.words[0].start_ms <= 250
    labelled = with_labels(Track(cues, speakers=transcript.speakers)).cues
    for breach in check(labelled, rules):
        is_one_word = min(map(len, labelled[breach.cue - 1].lines)) == 1
        assert breach.rule in ("reading-speed", "min-duration") or (breach.rule == "line-length" and is_one_word)


@given(speech(), PRESETS)
def test_a_cue_is_too_fast_only_when_it_has_used_all_its_room(transcript, rules):
    rules = replace(rules, shot_changes=False)
    cues = segment(transcript, rules)

    for breach in check(cues[:-1], rules):
        cue, following = cues[breach.cue - 1], cues[breach.cue]
        room_ms = min(following.start_ms - 140, cue.start_ms + rules.max_duration_ms - rules.close_gaps_ms - 70)
        assert breach.rule == "reading-speed"
        assert cue.end_ms >= room_ms


@given(speech(), PRESETS)
def test_cues_fall_on_frames(transcript, rules):
    rate = Fraction(30000, 1001)
    for cue in segment(replace(transcript, picture=Picture(1920, 1080, rate)), rules):
        for frames in (cue.start_ms * rate / 1000, cue.end_ms * rate / 1000):
            assert abs(frames - round(frames)) <= rate / 1999


@settings(max_examples=25)
@given(speech(), ANY_RULES)
def test_blocks_do_not_show_in_the_result(transcript, rules):
    whole = segment(transcript, rules)
    usual, segmenter.BLOCK_WORDS = segmenter.BLOCK_WORDS, 7
    try:
        assert segment(transcript, rules) == whole
    finally:
        segmenter.BLOCK_WORDS = usual
