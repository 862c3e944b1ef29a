"""Properties of the fit, on invented programmes."""

from dataclasses import replace

import pytest
from hypothesis import given as for_any
from hypothesis import strategies as st

from tests.timing.sync.programme import Programme, cue, moved, scaled, share_on_time, spans
from wordcue.timing.sync.evidence import line_of, speech_of_cues
from wordcue.timing.sync.findings import Break, Findings
from wordcue.timing.sync.fitting import fit_lines
from wordcue.timing.sync.looking import FIRST_LOOKS
from wordcue.timing.sync.placing import place_lines

PAL = 25 / (24000 / 1001)


@pytest.fixture(params=range(2))
def programme(request):
    return Programme(request.param)


@pytest.fixture(params=["spoken", "foreign"])
def true(request, programme):
    return programme.cues if request.param == "spoken" else programme.translated()


@pytest.mark.parametrize("rate", [1, PAL, 24 / 25, 1.001, 1.2, 1.0137])
def test_any_offset_and_rate_are_undone(programme, true, rate):
    offset_ms = programme.rng.choice([600, 7300, 95_000, 36_000_000])
    spans_ms, findings, _ = programme.sync(scaled(true, 1 / rate, offset_ms))
    assert share_on_time(spans_ms, true) == 1
    assert all(abs(end_ms - each.end_ms) < 100 for (_, end_ms), each in zip(spans_ms, true, strict=True))
    assert findings.rate == pytest.approx(rate, abs=1e-4)
    assert (findings.breaks, findings.snapped) == ((), 0)


def test_a_file_in_sync_keeps_every_time_whatever_its_lead_in(programme, true):
    given = moved(true, lambda ms: ms - programme.rng.randrange(50, 300))
    spans_ms, findings, _ = programme.sync(given)
    assert spans_ms == spans(given)
    assert findings.in_sync


def test_a_long_lead_in_is_told_from_an_early_file_by_the_ends(programme):
    led_in = [cue(each.start_ms - 450, each.end_ms - 100, each.text) for each in programme.cues]
    assert programme.sync(led_in)[1].in_sync
    assert programme.sync(scaled(programme.cues, 1, -450))[1].late_ms == pytest.approx(-450, abs=20)


def test_breaks_are_found_and_the_lead_in_is_kept_across_them(programme, true):
    true = moved(true, lambda ms: ms - 200)
    first_ms, second_ms = true[20].start_ms, true[41].start_ms
    spans_ms, findings, _ = programme.sync(
        moved(true, lambda ms: ms + 90_000 * (ms >= first_ms) + 4000 * (ms >= second_ms))
    )
    assert spans_ms[:20] == spans(true[:20])
    assert share_on_time(spans_ms, true) == 1
    assert [end_ms - start_ms for start_ms, end_ms in spans_ms] == [each.end_ms - each.start_ms for each in true]
    assert [each.jump_ms for each in findings.breaks] == pytest.approx([-90_000, -4000], abs=50)


def test_a_scene_that_the_subtitles_lack_is_passed_over(programme):
    true = programme.cues[:25] + programme.cues[35:]
    gap_ms = programme.cues[35].start_ms - programme.cues[25].start_ms
    spans_ms, *_ = programme.sync(moved(true, lambda ms: ms + 1000 - gap_ms * (ms >= true[25].start_ms)))
    assert share_on_time(spans_ms, true) == 1


def test_the_cues_of_a_scene_that_the_media_lacks_get_no_time_and_a_notice(programme):
    at_ms = programme.cues[30].start_ms
    lost = [cue(at_ms + 3000 * n, at_ms + 3000 * n + 2500, f"a deleted scene, line {n}") for n in range(12)]
    kept = moved(programme.cues, lambda ms: ms + 36_000 * (ms >= at_ms))
    spans_ms, _, (notice,) = programme.sync(kept + lost)
    assert share_on_time(spans_ms[: len(kept)], programme.cues) == 1
    assert set(spans_ms[len(kept) :]) == {(at_ms, at_ms)}
    assert notice.kind == "cut" and notice.startswith("12 cues")


def test_scenes_in_another_order_all_keep_their_cues(programme):
    true, middle_ms = programme.cues, programme.cues[30].start_ms
    spans_ms, _, notices = programme.sync(moved(true, lambda ms: (ms - middle_ms) % programme.duration_ms))
    assert share_on_time(spans_ms, true) == 1
    assert not notices


def test_loosely_typed_cues_go_to_their_own_speech(programme, true):
    spans_ms, findings, _ = programme.sync(moved(true, lambda ms: ms + 3000 + programme.rng.randrange(-500, 500)))
    assert share_on_time(spans_ms, true) >= 0.95
    assert findings.snapped > 50


def test_condensed_text_is_timed_from_the_start_of_its_speech(programme):
    true = [cue(c.start_ms, c.end_ms, "ANNA: " + " ".join(w.text for w in c.words[1:])) for c in programme.cues]
    spans_ms, findings, _ = programme.sync(moved(true, lambda ms: ms + 3000 + programme.rng.randrange(-500, 500)))
    assert share_on_time(spans_ms, true) >= 0.95
    assert findings.basis == "words"


def test_sounds_and_signs_move_with_their_neighbours(programme):
    extra = [cue(c.start_ms - 400, c.start_ms - 100, text) for c in programme.cues[3::9] for text in ("[bang]", "EXIT")]
    true, at_ms = programme.cues + extra, programme.cues[30].start_ms - 450
    spans_ms, *_ = programme.sync(moved(true, lambda ms: ms + 5000 + 60_000 * (ms >= at_ms)))
    assert share_on_time(spans_ms, true) == 1


def test_a_late_voice_detector_is_corrected_by_the_words_that_were_heard():
    programme = Programme(0, 120)
    true = programme.translated()
    assert share_on_time(programme.sync(scaled(true, 1, 5000), lag_ms=140)[0], true) == 1


@pytest.mark.parametrize("cues", [3, 12, 60])
def test_another_programme_is_refused(programme, cues):
    assert not programme.fit(Programme(99, cues).cues).is_sound


def test_the_same_sentences_in_no_order_are_refused(programme):
    texts = programme.rng.sample([each.text for each in programme.cues], 60)
    cues = [cue(each.start_ms, each.end_ms, text) for each, text in zip(Programme(99).cues, texts, strict=True)]
    assert not programme.fit(cues).is_sound


def test_another_episode_is_refused_although_it_has_the_same_title_song(programme):
    song = programme.cues[:8]
    assert not programme.fit(song + scaled(Programme(99).cues, 1, song[-1].end_ms)).is_sound


def test_a_whole_films_subtitles_fit_a_clip_of_it():
    whole, clip = Programme(5, 150), Programme(5, 20)
    spans_ms, _, (notice,) = clip.sync(scaled(whole.cues, 1, 8000))
    assert share_on_time(spans_ms, whole.cues) == 1
    assert "after the end" in notice


@pytest.mark.parametrize(("jump_ms", "most"), [(0, FIRST_LOOKS), (45_000, 3 * FIRST_LOOKS)])
def test_a_long_programme_needs_only_a_quick_look(jump_ms, most):
    programme = Programme(1, 500)
    true = programme.cues
    spans_ms, *_ = programme.sync(moved(true, lambda ms: ms + 4000 + jump_ms * (ms >= true[222].start_ms)))
    assert share_on_time(spans_ms, true) == 1
    assert len(programme.listened) <= most


def test_a_chorus_that_was_not_heard_stays_away_from_the_one_that_was(programme):
    chorus = scaled(programme.cues[5:12], 1, programme.duration_ms - programme.cues[5].start_ms)
    programme.duration_ms = chorus[-1].end_ms
    true = programme.cues + chorus
    assert share_on_time(programme.sync(scaled(true, 1, 4000))[0], true) == 1


def test_a_repeated_passage_is_not_drawn_to_the_one_that_was_heard():
    programme = Programme(2, 30)
    once, length_ms = programme.sentences, programme.duration_ms
    programme.sentences = [
        [replace(w, start_ms=w.start_ms + n * length_ms, end_ms=w.end_ms + n * length_ms) for w in words]
        for n in range(6)
        for words in once
    ]
    programme.duration_ms *= 6
    true = [each for n in range(6) for each in scaled(programme.cues, 1, n * length_ms)]
    assert share_on_time(programme.sync(scaled(true, 1, 4000))[0], true) == 1


@pytest.mark.parametrize(
    ("text", "keys"),
    [
        ("NARRATOR: 40 loaves", ("forty", "loaves")),
        ("- Ready?\n- MAN #2: [yawns] Yes.", ("ready", "yes")),
        ("(door slams)", ()),
        ("Meet at 10:30", ("meet", "at", "ten", "thirty")),
    ],
)
def test_only_what_is_said_is_looked_for(text, keys):
    assert line_of(cue(0, 1000, text), "en").keys == keys


def test_the_findings_read_as_a_phrase():
    findings = Findings(4020, PAL, (Break(1_270_400, -31_500),), 0, "words")
    assert str(findings) == "4.0 s late, 25 against 23.976, one break at 21:10 (-31.5 s)"


TEXTS = st.lists(st.sampled_from(["alphabet", "brotherhood", "candlestick", "no", "[bang]"]), min_size=1, max_size=6)
CUES = st.builds(
    lambda start_ms, length_ms, words: cue(start_ms, start_ms + length_ms, " ".join(words)),
    st.integers(0, 60_000),
    st.integers(0, 12_000),
    TEXTS,
)


@for_any(st.lists(CUES, max_size=25), st.lists(CUES, max_size=5), st.integers(0, 20_000))
def test_any_jumble_of_cues_gets_a_possible_time_for_each(reference, extra, offset_ms):
    cues = [*scaled(reference, 1, offset_ms), *extra, cue(500, 900, "no")]
    lines = sorted((line_of(each, "en") for each in cues), key=lambda line: line.start_ms)
    fit = fit_lines(lines, speech_of_cues(reference, "en"))
    if fit.is_sound:
        spans_ms = place_lines(fit).spans_ms
        assert len(spans_ms) == len(lines)
        assert all(0 <= start_ms <= end_ms for start_ms, end_ms in spans_ms)
    assert reference or not fit.is_sound
