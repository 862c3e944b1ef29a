"""Looks, judged on the frames that libass draws and on the words as they are set."""

from dataclasses import replace
from itertools import pairwise

import numpy as np
import pysubs2
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tests.formats.samples import MARKUP, captions, cue, drawn, extent, ink, lit, parsed
from wordcue.captions.presets import load_preset
from wordcue.captions.style import ENTRANCES, HIGHLIGHTS, Style
from wordcue.core.errors import UsageError
from wordcue.core.model import Picture
from wordcue.core.styling import Run, TextStyle
from wordcue.formats import ass
from wordcue.formats.looks.lettering import lettered
from wordcue.formats.looks.staging import Stage
from wordcue.formats.looks.typesetting import Typesetter
from wordcue.text.fonts import colour_fonts, find_font, font_with

LOOK = {"font": "Montserrat Black", "size_percent": 14, "outline_percent": 0, "shadow_percent": 0}


@pytest.fixture
def film(ffmpeg, tmp_path):
    def frames(*cues, count=30, rate=25, karaoke=True, **style):
        script = ass.drawing(captions(*cues, **LOOK | style).document(karaoke)).script
        (tmp_path / "look.ass").write_text(script, "utf-8")
        return drawn(tmp_path / "look.ass", 0, count, rate=rate)

    return frames


def width_px(mask):
    return np.diff(extent(mask)[:2])[0] + 1


def styled(each, index, **style):
    words = list(each.words)
    words[index] = replace(words[index], runs=(Run(0, len(words[index].text), TextStyle(**style)),))
    return replace(each, lines=(tuple(words),))


@pytest.mark.parametrize("text", ["AVATAR-office", "بالمستشفيات", "読み終わると"])
def test_a_word_is_drawn_as_wide_as_it_was_measured(film, text):
    if not font_with(text, 400, False, "ja"):
        pytest.skip("needs a font for this script")
    block = Stage(captions(cue(text), **LOOK).document()).setter.block(cue(text))
    drawn_px = width_px(film(cue(text), count=1, karaoke=False)[0].max(axis=-1) > 60)
    assert drawn_px == pytest.approx(block.widths[0] * block.em_px / 4, abs=0.25 * block.em_px / 4)  # side bearings


def test_a_pop_overshoots_and_its_neighbours_make_way(film):
    frames = film(cue("noon noon noon", linger_ms=400), count=40, highlight="pop")
    rest_px = width_px(lit(film(cue("noon"), count=1, highlight="colour")[0]))
    growth = [width_px(lit(frame)) / rest_px for frame in frames[10:19]]
    assert max(growth) > 1.27 and growth[-1] == pytest.approx(1.22, abs=0.03)
    for frame in frames:
        spaces = np.diff(np.flatnonzero(ink(frame).any(axis=0)))
        assert np.sort(spaces)[-2] > 6


def test_the_box_is_rounded_glides_and_keeps_off_the_next_word(film):
    frames = film(cue("noon noon"), count=16, highlight="box")
    middles = [np.mean(extent(lit(frame))[:2]) for frame in frames[6:13]]
    assert middles == sorted(middles) and len(set(middles)) >= 4
    left, right, top, bottom = extent(lit(frames[6]))
    assert not lit(frames[6])[top, left] and lit(frames[6])[(top + bottom) // 2, left + 1]
    assert extent(frames[6].min(axis=-1) > 200)[0] - right > 5


def test_words_appear_or_brighten_as_they_are_said(film):
    revealed = [width_px(ink(frame)) for frame in film(cue("noon noon noon"), highlight="reveal")[[7, 17, 27]]]
    assert np.diff(revealed).min() > revealed[0]
    frames = film(cue("noon noon noon"), highlight="brighten")
    assert width_px(ink(frames[7])) == pytest.approx(revealed[0], abs=2)
    assert width_px(frames[7].max(axis=-1) > 60) == pytest.approx(revealed[2], abs=2)


def test_a_drawn_sweep_crosses_a_hebrew_word_from_the_right(film):
    frames = film(cue("שלום"), count=10)
    reach = [extent(lit(frame))[0] for frame in frames[2::2]]
    assert all(one > other for one, other in pairwise(reach))
    assert extent(lit(frames[2]))[1] == pytest.approx(extent(ink(frames[2]))[1], abs=1)


@pytest.mark.parametrize("entrance", ENTRANCES[1:])
def test_an_entrance_shows_at_once_and_settles(film, entrance):
    frames, still = (film(cue("noon noon"), count=6, karaoke=False, entrance=each) for each in (entrance, "none"))
    assert frames[0].max() > 50 and np.abs(frames[0] - still[0]).max() > 100
    assert np.abs(frames[5] - still[5]).max() < 30


def test_a_song_is_counted_in_and_shows_its_next_line(film):
    lines = [replace(cue(text, start_ms), kind="lyric") for text, start_ms in (("noon noon", 5000), ("moon", 6000))]
    frames = film(*lines, count=13, rate=2, position="middle")
    dots = [np.count_nonzero(np.diff(lit(frame).any(axis=0).astype(int)) == 1) for frame in frames[:10]]
    assert dots == [0, 0, 0, 0, 3, 3, 2, 2, 1, 1]
    assert not frames[3].any()
    assert extent(frames[11].max(axis=-1) > 60)[3] > extent(ink(frames[12]))[3] + 15
    speech = film(*(replace(each, kind="speech") for each in lines), count=10, rate=2)
    assert not speech.any()


def test_lyrics_with_no_picture_are_drawn_as_a_lyric_video():
    song = replace(captions(replace(cue("la la"), kind="lyric")), preset=load_preset(overrides={"colour": "#FF0000"}))
    assert song.drawn().karaoke and song.drawn().style == replace(load_preset("lyrics").style, colour="#FF0000")
    film = replace(song, transcript=replace(song.transcript, picture=Picture(640, 360, None)))
    assert film.drawn() == film.document() and song.drawn(False) == song.document(False)


@pytest.mark.skipif(not colour_fonts(), reason="needs a colour emoji font")
def test_emoji_are_drawn_in_colour(film):
    frame = film(cue("💚"), count=1, karaoke=False)[0]
    assert (frame[..., 1] - frame[..., 2] > 60).sum() > 300


def test_an_emoji_that_no_font_has_is_left_out():
    drawing = ass.drawing(captions(cue("go \U00030edf\ufe0f")).document())
    assert drawing.left_out and not drawing.missing and "\U00030edf" not in drawing.script


def test_sounds_are_not_lit_and_a_speaker_in_yellow_still_is(film):
    assert not lit(film(replace(cue("[applause]"), kind="sound"), count=5, highlight="pop")).any()
    frame = film(
        styled(styled(cue("noon noon"), 0, colour="#FFFF00"), 1, colour="#FFFF00"), count=1, highlight="colour"
    )[0]
    assert extent(frame.min(axis=-1) > 200)[1] < extent(lit(frame))[0]


def test_cues_that_overlap_do_not_cover_each_other(film):
    alone, both = (ink(film(*[cue("noon")] * count, count=1, karaoke=False)[0]).sum() for count in (1, 2))
    assert both == pytest.approx(2 * alone, rel=0.05)


@pytest.mark.parametrize(
    ("text", "language", "expected"),
    [
        ('-Yes, "really." Why? U.S. $4.50, well...', "en", '-YES "REALLY" WHY? U.S. $4.50 WELL...'),
        ("iyi ışık", "tr", "İYİ IŞIK"),
        ("καλημέρα, Μαΐου", "el", "ΚΑΛΗΜΕΡΑ ΜΑΪΟΥ"),
    ],
)
def test_capitals_and_dropped_punctuation(text, language, expected):
    words = lettered(cue(text), Style(capitals=True, punctuation=False), language)
    assert " ".join("".join(part for part, _ in word) for word in words) == expected


def test_emphasis_comes_from_a_list_or_from_the_user(film):
    each = styled(styled(cue("It's FREE, in New York and new here now"), 7, emphasis=True), 8, bold=True)
    words = lettered(each, Style(bold=True, emphasise=("free", "new york")), "en")
    assert [word[0][0] for word in words if word[0][1].emphasis] == ["FREE,", "New", "York", "here", "now"]
    assert lit(film(cue("so free"), count=1, karaoke=False, emphasise=["free"], emphasis_colour="#FFD60A")).any()


@pytest.mark.parametrize(
    ("text", "from_the_left"),
    [("אחת iPhone 15 שתיים", "שתיים iPhone 15 אחת"), ("we say אחת שתיים a lot", "we say שתיים אחת a lot")],
)
def test_words_of_both_directions_stand_in_reading_order(text, from_the_left):
    (row,) = Typesetter(Style(), "he", 10, (1000, 1000), None).block(cue(text)).rows
    assert " ".join(token.stretches[0].text for token in row) == from_the_left


@settings(max_examples=40, derandomize=True, deadline=None)
@given(
    st.lists(st.text("aW.ש天{\\", min_size=1, max_size=30), min_size=1, max_size=9),
    st.lists(st.integers(0, 300), min_size=9, max_size=9),
    st.sampled_from(HIGHLIGHTS),
    st.sampled_from(ENTRANCES),
)
def test_any_words_fit_the_picture_and_keep_to_their_cue(texts, lengths_ms, highlight, entrance):
    starts_ms = np.cumsum([1000, *lengths_ms]).tolist()
    words = tuple(
        replace(w, start_ms=a, end_ms=b)
        for w, (a, b) in zip(cue(" ".join(texts)).words, pairwise(starts_ms), strict=False)
    )
    each = replace(cue("a"), start_ms=1000, end_ms=words[-1].end_ms + 10, lines=(words,))
    result = captions(each, picture=Picture(1080, 1920, None), highlight=highlight, entrance=entrance, **LOOK)
    stage = Stage(result.document(karaoke=True))
    block = stage.setter.block(each)
    assert max(block.widths) * block.em_px <= 0.76 * 1080 + 1
    assert sorted({token.word for row in block.rows for token in row}) == list(range(len(texts)))
    assert all(1000 <= event.start_ms < event.end_ms <= each.end_ms for event in stage.events(0))


def test_a_look_in_a_file_reads_back_as_its_cues_and_markup_stays_text(film):
    result = captions(cue(MARKUP), cue("Second, line.|two", 9000), capitals=True, highlight="box", **LOOK)
    text = result.text("ass", karaoke=True)
    assert [each.text for each in parsed(text, "a.ass").cues] == [each.text for each in result.cues]
    assert len([each for each in pysubs2.SSAFile.from_string(text) if each.name != ass.EFFECT_NAME]) == 2
    hidden, shown = (width_px(ink(film(cue(each), count=1)[0])) for each in ("ab", r"a{\alpha&HFF&}b"))
    assert shown > 4 * hidden


def test_a_presets_karaoke_leaves_srt_plain():
    result = replace(captions(cue("one two three")), preset=load_preset("shorts"))
    assert result.text("srt") == "1\n00:00:00,000 --> 00:00:01,200\none two three\n\n"
    assert result.text("srt", karaoke=True).count("<font") == 3
    assert "<00:00:00.400>" in result.text("vtt")


def test_a_font_is_a_name_a_weight_or_a_file(film, tmp_path):
    assert [find_font(name, 700).weight for name in ("montserrat", "Montserrat Light", "Anton")] == [700, 300, 400]
    (tmp_path / "brand's [1].TTF").write_bytes(find_font("Anton").path.read_bytes())
    (tmp_path / "brand.toml").write_text('[style]\nfont = "brand\'s [1].TTF"')
    style = load_preset(tmp_path / "brand.toml").style
    assert (style.font, style.font_file) == ("Anton", str(tmp_path / "brand's [1].TTF"))
    assert load_preset(tmp_path / "brand.toml", overrides={"font": "Nunito"}).style.font_file == ""
    by_file, by_name = film(cue("noon"), count=1, font_file=style.font_file), film(cue("noon"), count=1, font="Anton")
    assert (by_file == by_name).all()
    (tmp_path / "bad.ttf").write_text("not a font")
    for name, cause in (("bad.ttf", "is not a TrueType"), ("none.otf", "no such font file")):
        with pytest.raises(UsageError, match=cause):
            load_preset(overrides={"font": str(tmp_path / name)})
