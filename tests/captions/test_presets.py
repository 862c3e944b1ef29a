import tomllib
from pathlib import Path

import pytest

from wordcue.captions.presets import LOOKS, load_preset, preset_names
from wordcue.captions.rules import Rules
from wordcue.core.errors import UsageError, WordcueError


@pytest.fixture
def saved(tmp_path):
    def save(text, name="mine.toml", encoding="utf-8"):
        (tmp_path / name).write_text(text, encoding)
        return tmp_path / name

    return save


def test_the_built_in_presets_load_and_describe_themselves():
    assert preset_names() == ["default", *sorted(["bbc", "broadcast-608", "netflix", "youtube", *LOOKS])]
    assert all(load_preset(name).description for name in preset_names())


def test_the_default_file_states_the_default_rules():
    assert load_preset("Default").rules == Rules()


@pytest.mark.parametrize(
    ("language", "limits"),
    [("en", (42, 20)), ("ru", (42, 17)), ("ja", (26, 8)), ("ZH-tw", (32, 18)), ("japanese", (26, 8)), ("jpn", (26, 8))],
)
def test_netflix_limits_follow_the_language(language, limits):
    rules = load_preset("netflix", language=language).rules

    assert (rules.max_line_length, rules.max_cps) == limits


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_files_extend_one_another_and_options_come_last(saved, encoding):
    saved('extends = "netflix"\nkaraoke = true\n[rules]\nmax_cps = 15\n[style]\nbold = true\n', "house.toml", encoding)
    mine = saved('extends = "house.toml"\n[rules]\nmax_lines = 1\n[languages.ru]\nlinger_ms = 0\n', encoding=encoding)

    preset = load_preset(mine, language="ru", overrides={"max_lines": 3})

    assert (preset.name, preset.karaoke, preset.style.bold) == ("mine", True, True)
    assert (preset.rules.max_line_length, preset.rules.max_cps, preset.rules.linger_ms) == (42, 15, 0)
    assert preset.rules.max_lines == 3


@pytest.mark.parametrize(
    ("text", "named"),
    [
        ("[rules]\nmax_line_lenght = 30", "'max_line_lenght'. Did you mean 'max_line_length'"),
        ("[rule]\nmax_lines = 1", "Did you mean 'rules'"),
        ("max_lines = 1", r"'max_lines' belongs under \[rules\]"),
        ("[rules]\nmax_lines = 0", "max_lines must be a whole number from 1 to 4, not 0"),
        ("[rules]\nmax_lines = true", "max_lines must be"),
        ("[rules]\nmax_cps = nan", "max_cps must be"),
        ("[rules]\nshot_changes = 1", "shot_changes must be true or false"),
        ("[rules]\nmin_duration_ms = 8000", "min_duration_ms .* max_duration_ms"),
        ("[languages.ja]\nmax_cps = -1", "max_cps must be"),
        ("[languages.japanese]\nmax_cps = 4", "languages.japanese"),
        ('[style]\ncolor = "#FFFFFF"', "Did you mean 'colour'"),
        ('[style]\ncolour = "white"', "colour must be"),
        ('extends = "netflx"', "Did you mean 'netflix'"),
        ('extends = "mine.toml"', "circle"),
        ("version = 2\nfuture = 1", "newer wordcue"),
        ("rules = 3", "rules must be a table"),
        ("[rules", "not valid TOML"),
    ],
)
def test_a_mistake_is_named_with_its_file(saved, text, named):
    with pytest.raises(WordcueError, match=f"mine.toml.*{named}"):
        load_preset(saved(text))


def test_an_unknown_name_or_impossible_option_is_wrong_usage():
    with pytest.raises(UsageError, match="Did you mean 'shorts'"):
        load_preset("short")
    with pytest.raises(UsageError, match="max_line_length"):
        load_preset("default", overrides={"max_line_length": 0})


def test_a_preset_copied_from_a_web_page_may_have_no_break_spaces(tmp_path):
    path = tmp_path / "copied.toml"
    path.write_text("[rules]\nmax_lines\u00a0=\u00a03\n", "utf-8")

    assert load_preset(path).rules.max_lines == 3


def test_netflix_lets_a_japanese_cue_be_briefer():
    assert [load_preset("netflix", language=code).rules.min_duration_ms for code in ("ja", "en")] == [500, 833]


def test_overrides_take_rules_style_and_karaoke_alone_or_in_their_tables():
    flat = load_preset(overrides={"max_lines": 1, "font": "Noto Sans", "karaoke": True})

    assert (flat.rules.max_lines, flat.style.font, flat.karaoke) == (1, "Noto Sans", True)
    assert load_preset(overrides={"rules": {"max_lines": 1}, "style": {"font": "Noto Sans"}, "karaoke": True}) == flat
    for wrong in ({"karaoke": "yes"}, {"fnot": "Arial"}, {"style": {"max_lines": 1}}, {"speaker_colours": ["red"]}):
        with pytest.raises(UsageError):
            load_preset(overrides=wrong)


def test_a_file_that_extends_nothing_has_the_dashes_of_the_language(saved):
    rules = [load_preset(saved("[rules]\nmax_lines = 3"), language=code).rules for code in ("en", "fr", "nl")]

    assert [(each.dialogue_dash, each.dash_first_line) for each in rules] == [("-", True), ("- ", True), ("-", False)]


def test_a_preset_saved_by_the_first_release_opens_whole():
    path = Path(__file__).with_name("preset-0.1.0.toml")
    table, preset = tomllib.loads(path.read_text("utf-8")), load_preset(path)

    assert (len(table["rules"]), len(table["style"])) == (14, 12)
    assert {key: getattr(preset.rules, key) for key in table["rules"]} == table["rules"]
    assert {key: getattr(preset.style, key) for key in table["style"]} == table["style"]
    assert (preset.karaoke, preset.description) == (True, table["description"])
