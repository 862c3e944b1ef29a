import pytest
from hypothesis import given
from hypothesis import strategies as st

from wordcue.core.model import join_words
from wordcue.text.words import split_words


@pytest.mark.parametrize(
    ("text", "language", "expected"),
    [
        (" Well,  it's $43,000.\n", "en", ["Well,", "it's", "$43,000."]),
        ("« Ça va ? » - Oui.", "fr", ["« Ça", "va ? »", "- Oui."]),
        (
            "我们今天去北京,然后吃了50个饺子。",
            "zh",
            ["我们", "今天", "去", "北京,", "然后", "吃", "了", "50", "个", "饺子。"],
        ),
        ("今日は、iPhoneを3台買いました。", "ja", ["今日は、", "iPhoneを", "3台", "買いました。"]),
        ("วันนี้อากาศดีมาก", "th", ["วัน", "นี้", "อากาศ", "ดี", "มาก"]),
        ("... ♪", None, []),
    ],
)
def test_words_are_found(text, language, expected):
    assert [word.text for word in split_words(text, language)] == expected


def test_khmer_is_cut_between_whole_letters():
    words = split_words("ខ្ញុំស្រលាញ់ប្រទេសកម្ពុជាខ្លាំងណាស់", "km")
    assert len(words) > 2
    assert not any(word.text.endswith("\u17d2") for word in words)


@given(st.text("ab1 .,-«»？。「」我们去今日はをวันนี้ខ្ញ\n", max_size=40), st.sampled_from([None, "ja", "zh"]))
def test_no_text_is_lost_and_no_space_is_added(text, language):
    assert join_words(split_words(f"{text}a", language)) == " ".join(f"{text}a".split())
