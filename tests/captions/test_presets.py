import pytest

from wordcue.captions.presets import load_preset, preset_names
from wordcue.captions.rules import Rules
from wordcue.core.errors import UsageError, WordcueError


@pytest.fixture
def saved(tmp_path):
    def save(text, name="mine.toml", encoding="utf-8"):
        (tmp_path / name).write_text(text, encoding)
        return tmp_path / name

    return save


def test_the_built_in_presets_load_and_describe_themselves():
    assert preset_names() == ["default", "bbc", "broadcast-608", "karaoke", "netflix", "one-word", "shorts", "youtube"]
    assert all(load_preset(name).description for name in preset_names())


def test_the_default_file_states_the_default_rules():
    assert load_preset("Default").rules == Rules()


@pytest.mark.parametrize(
    ("language", "limits"), [("en", (42, 20)), ("fr", (42, 17)), ("ja", (26, 8)), ("ZH-tw", (32, 18))]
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
    assert (preset.rules.max_line_length, preset.rules.max_cps, preset.rules.linger_ms) == (39, 15, 0)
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
