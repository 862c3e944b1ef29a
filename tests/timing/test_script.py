import random
from dataclasses import replace

import pytest
from hypothesis import given
from hypothesis import strategies as st

from tests.timing.spoken import is_in_order, said, sentences, times
from wordcue.core.errors import WordcueError
from wordcue.core.model import Transcript, join_words
from wordcue.formats.script_text import read_script
from wordcue.timing.script import Script, apply_script, respeller

FIRST = "The ferry leaves the harbour at dawn."
SECOND = "The captain has never once been late."
THIRD = "The passengers sleep through most of it."
INVENTED = "The gulls follow in the hope of bread."


def script(text):
    return Script("script.txt", tuple(text.splitlines()))


def span(transcript, text):
    return next((word.start_ms, word.end_ms) for word in transcript.words if word.text == text)


def test_the_script_gives_the_spelling_and_the_speech_gives_the_times():
    heard = said("shivon's colour cafe opens today doesn't it")
    result = apply_script(heard, script("Siobhán’s “color” Café opens TODAY, doesn’t it?"))
    assert result.text == "Siobhán’s “color” Café opens TODAY, doesn’t it?"
    assert times(result.words) == times(heard.words)
    assert result.notices == ()


def test_a_sentence_that_was_never_spoken_is_left_out_and_reported():
    heard = said(f"{FIRST} {THIRD}")
    result = apply_script(heard, script(f"{FIRST} {INVENTED} {THIRD}"))
    assert (result.text, times(result.words)) == (heard.text, times(heard.words))
    assert result.notices == (f'In the script but not heard, so left out, at 0:03.0: "{INVENTED}"',)


def test_speech_that_the_script_lacks_is_kept_and_reported():
    heard = said(f"{FIRST} {SECOND} {THIRD}")
    result = apply_script(heard, script(f"{FIRST} {THIRD}"))
    assert (result.text, times(result.words)) == (heard.text, times(heard.words))
    assert result.notices == (f'Not in the script, so captioned as heard, at 0:03.6: "{SECOND}"',)


def test_an_invented_sentence_does_not_take_the_place_of_a_missing_one():
    heard = said(f"{FIRST} {SECOND} {THIRD}")
    result = apply_script(heard, script(f"{FIRST} {INVENTED} {THIRD}"))
    assert (result.text, times(result.words), len(result.notices)) == (heard.text, times(heard.words), 2)


def test_short_words_in_common_do_not_make_one_sentence_another():
    heard = said(f"{FIRST} The Thinker is a famous sculpture. {THIRD}")
    result = apply_script(heard, script(f"{FIRST} The cartoon features a muskrat and a tadpole. {THIRD}"))
    assert (result.text, len(result.notices)) == (heard.text, 2)


def test_a_sentence_that_begins_like_the_next_is_left_out_whole():
    opening = "We choose to go to the moon because"
    heard = said(f"{FIRST} {opening} it is hard. {THIRD}")
    result = apply_script(heard, script(f"{FIRST} {opening} nobody else will. {opening} it is hard. {THIRD}"))
    assert result.text == heard.text
    assert f'"{opening} nobody else will."' in result.notices[0]


@pytest.mark.parametrize(
    ("language", "written", "spoken"),
    [
        ("en", "$43,000", "forty-three thousand dollars"),
        ("en", "$43,000", "forty three thousand US dollars"),
        ("en", "1984", "nineteen eighty four"),
        ("en", "2024", "two thousand and twenty-four"),
        ("en", "3.5%", "three point five percent"),
        ("en", "21st", "twenty first"),
        ("en", "4471-09", "four four seven one oh nine"),
        ("en", "Tchaikovsky", "chai cough ski"),
        ("en", "wordcue", "word cue"),
        ("en", "U.S.A.", "u s a"),
        ("de", "43.000€", "dreiundvierzigtausend Euro"),
        (None, "43.000€", "dreiundvierzigtausend Euro"),
        ("fr", "97", "quatre-vingt-dix-sept"),
    ],
)
@pytest.mark.parametrize("frame", ["{} is what they asked for.", "They asked for {} and got it.", "They asked for {}"])
def test_one_written_word_covers_all_that_was_said_for_it(language, written, spoken, frame):
    heard = said(f"{FIRST} {frame.format(spoken)}", language)
    result = apply_script(heard, script(f"{FIRST} {frame.format(written)}"))
    first = len(f"{FIRST} {frame.partition('{}')[0]}".split())
    assert result.text == f"{FIRST} {frame.format(written)}"
    assert span(result, written) == (heard.words[first].start_ms, heard.words[first + len(spoken.split()) - 1].end_ms)


def test_a_number_next_to_unscripted_speech_takes_none_of_it():
    heard = said(f"It cost forty-three thousand dollars. {SECOND} Twelve people paid for it.")
    result = apply_script(heard, script("It cost $43,000. 12 people paid for it."))
    assert result.text == f"It cost $43,000. {SECOND} 12 people paid for it."
    assert span(result, "$43,000.") == (heard.words[2].start_ms, heard.words[4].end_ms)


def test_spelt_out_words_share_the_time_of_a_heard_number():
    heard = said("It cost $43,000 in all.")
    result = apply_script(heard, script("It cost forty-three thousand dollars in all."))
    assert (result.words[2].start_ms, result.words[4].end_ms) == span(heard, "$43,000")
    assert is_in_order(result.words)


def test_a_word_that_the_recogniser_missed_is_timed_beside_its_own_sentence():
    heard = said(f"{FIRST} {SECOND}")
    later = [replace(word, start_ms=word.start_ms + 9000, end_ms=word.end_ms + 9000) for word in heard.words[8:]]
    result = apply_script(Transcript((*heard.words[:6], *later)), script(heard.text))
    assert result.text == heard.text
    assert result.words[6].start_ms == heard.words[5].end_ms
    assert result.words[7].end_ms == later[0].start_ms


def test_a_skipped_clause_is_left_out_but_a_misheard_one_is_not():
    whole = said("The ferry, which is older than any of us, leaves the harbour at dawn.")
    assert apply_script(said(FIRST), script(whole.text)).text == "The ferry, leaves the harbour at dawn."
    with_a_hole = replace(whole, words=whole.words[:2] + whole.words[9:])
    assert apply_script(with_a_hole, script(whole.text)).text == whole.text


def test_garbled_words_are_not_captioned_twice():
    heard = said(f"The ferry leaves for you know my cup fizz. {SECOND}")
    result = apply_script(heard, script(f"The ferry leaves for Llanfair Pwll Gwyngyll. {SECOND}"))
    assert (result.text, result.notices) == (f"The ferry leaves for Llanfair Pwll Gwyngyll. {SECOND}", ())


def test_a_stumble_is_dropped_and_reported_but_a_short_sentence_stays():
    heard = said(f"The ferry leaves um the harbour at dawn. Thank you. {SECOND}")
    result = apply_script(heard, script(f"{FIRST} {SECOND}"))
    assert result.text == f"{FIRST} Thank you. {SECOND}"
    assert [notice.split(": ")[1] for notice in result.notices] == ['"Thank you."', '"um"']


@pytest.mark.parametrize(
    ("language", "heard_text", "written"),
    [
        (
            "ja",
            "今日は天気がいいのでこうえんに行きます。四万三千円でした。",
            "今日は天気が良いので、公園に行きます。43,000円でした。",
        ),
        ("zh", "我們明天早上去北京看長城然後坐火車回家。", "我们明天早上去北京看长城，然后坐火车回家。"),
        ("zh", "該指位員工可以居住在西亞圖禍落山雞", "该职位员工可以居住在西雅图或洛杉矶"),
        ("th", "วันนี้อากาศดีมากเราจะไปสวนสาธารนะกัน", "วันนี้อากาศดีมาก เราจะไปสวนสาธารณะกัน"),
        ("hi", "आज मौसम बहुत अच्छा हे और हम बाजार जाएंगे", "आज मौसम बहुत अच्छा है और हम बाज़ार जाएँगे।"),
        ("ar", "ذهب الولد الى المدرسه صباحا", "ذَهَبَ الوَلَدُ إلى المدرسة صباحًا."),
        ("fr", "Il a dit bonjour et il est parti", "Il a dit « bonjour » et il est parti !"),
    ],
)
def test_other_languages_keep_their_spelling_and_spacing(language, heard_text, written):
    heard = said(heard_text, language)
    result = apply_script(heard, script(written))
    assert (result.text, result.notices) == (written, ())
    assert (result.words[0].start_ms, result.words[-1].end_ms) == (heard.words[0].start_ms, heard.words[-1].end_ms)
    assert is_in_order(result.words)


def test_line_ends_add_no_space_to_japanese():
    heard = said("今日は天気がいい。公園に行きます。", "ja")
    assert apply_script(heard, script("今日は天気がいい。\n公園に行きます。")).text == heard.text


@pytest.mark.parametrize(("heard_count", "script_count"), [(1, 1), (1, 300), (300, 1), (40, 40)])
def test_a_script_for_other_audio_is_refused(heard_count, script_count):
    with pytest.raises(WordcueError, match=r"script\.txt: doesn't match the speech"):
        apply_script(said(" ".join(sentences(heard_count, 1))), script("\n".join(sentences(script_count, 2))))


def test_a_script_for_silence_is_refused():
    with pytest.raises(WordcueError, match="no speech"):
        apply_script(Transcript(()), script(FIRST))


def test_a_clip_finds_its_place_in_a_long_script():
    text = sentences(500, 3)
    heard = said(" ".join(text[250:253]))
    result = apply_script(heard, script("\n".join(text)))
    assert (result.text, times(result.words), len(result.notices)) == (heard.text, times(heard.words), 2)


def test_a_text_that_repeats_itself_stays_in_step():
    heard = said(" ".join([FIRST, SECOND, THIRD] * 100))
    result = apply_script(heard, script(heard.text.upper()))
    assert (result.text, times(result.words)) == (heard.text.upper(), times(heard.words))


def test_lines_end_cues_only_when_asked():
    heard, lines = said(f"{FIRST} {SECOND} {THIRD}"), script(f"The ferry leaves\nthe harbour at dawn.\n{THIRD}")
    kept = apply_script(heard, lines, keep_lines=True)
    assert [word.text for word in kept.words if word.ends_cue] == ["leaves", "dawn.", "late.", "it."]
    assert not any(word.ends_cue for word in apply_script(heard, lines).words)


def test_reports_are_few_however_many_the_differences():
    text = sentences(300, 4)
    result = apply_script(said(" ".join(text)), script("\n".join(line for n, line in enumerate(text) if n % 5)))
    assert len(result.notices) == 21
    assert "40 more places" in result.notices[-1]


def test_a_window_gets_only_its_own_part_of_the_script():
    respell = respeller(script(f"{FIRST} {SECOND} {THIRD}"), "en")
    window = said("leaves the harbor at don the captain never once been").words
    assert join_words(respell(window)) == "leaves the harbour at dawn. The captain has never once been"


@pytest.mark.parametrize("text", ["", "Yes.", "Something else entirely was said at the time."])
def test_a_window_that_the_script_lacks_is_left_alone(text):
    window = said(text).words
    assert tuple(respeller(script(f"{FIRST} {SECOND}"), "en")(window)) == window


@given(st.integers(0, 10_000))
def test_one_sentence_removed_and_one_invented_moves_no_other_word(seed):
    rng, text = random.Random(seed), sentences(12, seed)
    heard = said(" ".join(text))
    text.pop(rng.randrange(len(text)))
    text.insert(rng.randrange(len(text)), INVENTED)
    respell = respeller(script("\n".join(text)), "en")
    cut = rng.randrange(len(heard.words))
    windows = replace(heard, words=(*respell(heard.words[:cut]), *respell(heard.words[cut:])))
    result = apply_script(windows, script("\n".join(text)))
    assert (result.text, times(result.words)) == (heard.text, times(heard.words))


@given(st.lists(st.text("ab1$.,-'日本。ーไ้ \n", max_size=6), max_size=12), st.integers(0, 99), st.booleans())
def test_any_text_comes_out_in_order_and_inside_the_media(noise, seed, keep_lines):
    rng, words = random.Random(seed), f"{FIRST} {SECOND} {THIRD}".split()
    sides = [list(words), list(words)]
    for piece in noise:
        rng.choice(sides).insert(rng.randrange(len(words)), piece)
    heard, written = said(" ".join(sides[0])), script(" ".join(sides[1]).replace("\n ", " "))
    respelt = replace(heard, words=tuple(respeller(written, "en")(heard.words)))
    result = apply_script(respelt, written, keep_lines=keep_lines)
    assert is_in_order(result.words)
    assert result.words[-1].end_ms <= heard.duration_ms


@pytest.mark.parametrize("name", ["old.srt", "old.SRT", "old.txt"])
def test_captions_that_are_out_of_sync_work_as_a_script(tmp_path, name):
    path = tmp_path / name
    path.write_text(
        "1\n00:10:00,000 --> 00:10:02,000\nThe ferry <i>leaves</i>\nthe harbour\n\n"
        "2\n00:10:02,000 --> 00:10:04,000\nat dawn.\n"
    )
    heard = said(FIRST.lower())
    result = apply_script(heard, read_script(path), keep_lines=True)
    assert (result.text, times(result.words)) == (FIRST, times(heard.words))
    assert [word.text for word in result.words if word.ends_cue] == ["harbour", "dawn."]


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_a_script_saved_on_windows_with_a_title(tmp_path, encoding):
    path = tmp_path / "script.txt"
    path.write_bytes(f"Episode One\r\n\r\n{FIRST}\r\n  \r\n{SECOND}\r\n".encode(encoding))
    result = apply_script(said(f"{FIRST} {SECOND}"), read_script(path))
    assert result.text == f"{FIRST} {SECOND}"
    assert '"Episode One"' in result.notices[0]


@pytest.mark.parametrize(("name", "cause"), [("a.txt", "has no words"), ("a.docx", "must be plain text")])
def test_an_unusable_script_is_named(tmp_path, name, cause):
    (tmp_path / name).write_text(" \n---\n")
    with pytest.raises(WordcueError, match=f"{name}: .*{cause}"):
        read_script(tmp_path / name)
