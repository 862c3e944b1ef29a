"""Presets: TOML files of rules and a look, which can extend one another."""

import dataclasses
import difflib
import re
import tomllib
from collections.abc import Collection, Mapping
from contextlib import suppress
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any

from wordcue.captions.rules import Rules
from wordcue.captions.style import Style
from wordcue.core.errors import UsageError, WordcueError
from wordcue.core.files import read_text
from wordcue.text.languages import base_language, parse_language

VERSION = 1
LIMIT_MB = 1
MAX_CHAIN = 16
KEYS = ("version", "description", "extends", "karaoke", "rules", "languages", "style")
RULE_KEYS = tuple(rule.name for rule in dataclasses.fields(Rules))
STYLE_KEYS = tuple(option.name for option in dataclasses.fields(Style))
LOOKS = (
    "shorts",
    "box",
    "reveal",
    "glow",
    "sticker",
    "one-word",
    "comic",
    "underline",
    "podcast",
    "cinema",
    "karaoke",
    "lyrics",
)
FONT_SUFFIXES = (".ttf", ".otf", ".ttc", ".otc", ".woff", ".woff2")

_PACKAGE = Path(__file__).parent.parent
# A wheel carries the checkout's presets/ inside the package.
FOLDER = _PACKAGE / "preset_files" if (_PACKAGE / "preset_files").is_dir() else _PACKAGE.parent.parent / "presets"

Table = dict[str, Any]


@dataclass(frozen=True, slots=True)
class Preset:
    name: str
    rules: Rules = field(default_factory=Rules)
    style: Style = field(default_factory=Style)
    karaoke: bool = False
    description: str = ""


def preset_names() -> list[str]:
    return sorted((path.stem for path in FOLDER.glob("*.toml")), key=lambda name: (name != "default", name))


def find_preset(name_or_path: str | Path, beside: Path = Path()) -> Path:
    """The file of a built-in preset or of the user's own. A built-in name never means a file."""
    if isinstance(name_or_path, Preset):  # its limits are already those of one language
        raise UsageError(f"Give a preset by its name, such as '{name_or_path.name}', or its file, with any overrides.")
    names = preset_names()
    if isinstance(name_or_path, str) and name_or_path.lower() in names:
        return FOLDER / f"{name_or_path.lower()}.toml"
    path = beside / name_or_path
    if path.suffix or path.is_file():
        return path
    raise UsageError(f"No preset is called '{name_or_path}'. {_suggest(str(name_or_path), names)} Or name a TOML file.")


def load_preset(
    name_or_path: str | Path = "default", *, language: str | None = None, overrides: Mapping[str, object] = {}
) -> Preset:
    """A built-in preset or a TOML file, as it applies to `language`, which is a code, a tag or an English name.

    `overrides` goes on top. It takes `karaoke`, and any key of `[rules]` or `[style]`, alone or in its table.
    """
    path = find_preset(name_or_path)
    codes = _codes(language)
    preset = Preset(path.stem)
    for file, table in _read_chain(path):
        try:
            preset = _amended(replace(preset, description=""), table, codes, file.parent)
        except ValueError as error:
            raise WordcueError(f"{file}: {error}.") from error
    try:
        return _amended(preset, _as_table(overrides), codes, Path())
    except ValueError as error:
        raise UsageError(f"{error}.") from error
    except WordcueError as error:
        raise UsageError(str(error)) from error


def _codes(language: str | None) -> list[str]:
    """The `[languages]` tables that apply, the widest first."""
    code = base_language(language)
    if len(code) > 2:  # a name or a three-letter code; looking it up is too slow to do for every job
        with suppress(UsageError):
            code = parse_language(language or "")
    return [code, (language or "").lower().replace("_", "-")]


def _amended(preset: Preset, table: Table, codes: list[str], folder: Path) -> Preset:
    by_language = {code.lower(): limits for code, limits in table.get("languages", {}).items()}
    changes = dict(table.get("rules", {}))
    for limits in by_language.values():  # a slip for one language shows at once, whatever is spoken
        replace(preset.rules, **changes | limits)
    for code in codes:
        changes |= by_language.get(code, {})
    return replace(
        preset,
        rules=replace(preset.rules, **changes),
        style=replace(preset.style, **_with_font_file(table.get("style", {}), folder)),
        karaoke=table.get("karaoke", preset.karaoke),
        description=table.get("description", preset.description),
    )


def _with_font_file(style: Table, folder: Path) -> Table:
    """`font` may name a file, which then gives the family's name."""
    font = style.get("font")
    if isinstance(font, Path) or (isinstance(font, str) and font.lower().endswith(FONT_SUFFIXES)):
        style = style | {"font_file": str(font)}
    if not (isinstance(name := style.get("font_file"), str) and name):
        return style if font is None else {"font_file": ""} | style
    from wordcue.text.fonts import read_font

    path = (folder / Path(name).expanduser()).absolute()
    family = " ".join(re.findall(r"\w+", read_font(path)[0].wider_family))[:100]
    return style | {"font": family or Style().font, "font_file": str(path)}


def _as_table(overrides: Mapping[str, object]) -> Table:
    """The overrides as a preset's file would hold them."""
    _check_keys(overrides, [*RULE_KEYS, *STYLE_KEYS, *(key for key in KEYS if key != "extends")], "The overrides")
    table: Table = {key: value for key, value in overrides.items() if key in KEYS}
    _check_table(table, "The overrides")
    for name, keys in (("rules", RULE_KEYS), ("style", STYLE_KEYS)):
        table[name] = table.get(name, {}) | {key: value for key, value in overrides.items() if key in keys}
    return table


def read_preset_text(path: Path) -> str:
    # Detecting an encoding takes longer than the rest of a render's start, and ours is known.
    return path.read_text("utf-8") if path.parent == FOLDER else read_text(path, LIMIT_MB)


def _read_chain(path: Path) -> list[tuple[Path, Table]]:
    """The file and those that it extends, the furthest first."""
    chain = [(path, _read(path))]
    while parent := chain[0][1].get("extends"):
        child = chain[0][0]
        if len(chain) == MAX_CHAIN:
            raise WordcueError(f"{path}: 'extends' goes round in a circle, or over {MAX_CHAIN} files deep.")
        try:
            file = find_preset(parent, child.parent)
        except UsageError as error:
            raise WordcueError(f"{child}: in 'extends': {error}") from error
        chain.insert(0, (file, _read(file)))
    default = find_preset("default")  # it holds each language's dashes
    return chain if chain[0][0] == default else [(default, _read(default)), *chain]


def _read(path: Path) -> Table:
    text = read_preset_text(path)
    try:
        table = tomllib.loads(text.replace("\u00a0", " "))  # no-break spaces come with text copied from a web page
    except (ValueError, RecursionError) as error:
        raise WordcueError(f"{path}: not valid TOML: {error}. `wordcue presets default` shows an example.") from error
    _check_table(table, str(path))
    return table


def _check_table(table: Table, path: str) -> None:
    kinds = {"version": int, "description": str, "extends": str, "karaoke": bool}
    wanted = {int: "a whole number", str: "text in quotes", bool: "true or false", dict: "a table"}
    if isinstance(table.get("version"), int) and table["version"] > VERSION:
        raise WordcueError(f"{path}: made for a newer wordcue (preset version {table['version']}). Upgrade wordcue.")
    for key, value in table.items():
        if key in RULE_KEYS or key in STYLE_KEYS:
            raise WordcueError(f"{path}: '{key}' belongs under [{'rules' if key in RULE_KEYS else 'style'}].")
        _check_keys([key], KEYS, path)
        if type(value) is not (kind := kinds.get(key, dict)):
            raise WordcueError(f"{path}: {key} must be {wanted[kind]}, not {value!r}.")
    _check_keys(table.get("rules", {}), RULE_KEYS, f"{path}, [rules]")
    _check_keys(table.get("style", {}), STYLE_KEYS, f"{path}, [style]")
    for code, limits in table.get("languages", {}).items():
        if not isinstance(limits, dict) or len(base_language(code)) not in (2, 3):
            raise WordcueError(f"{path}: languages.{code} must be a table named by a code, such as [languages.ja].")
        _check_keys(limits, RULE_KEYS, f"{path}, [languages.{code}]")


def _check_keys(keys: Collection[str], known: Collection[str], where: str) -> None:
    for key in keys:
        if key not in known:
            raise WordcueError(f"{where}: unknown key '{key}'. {_suggest(key, known)}")


def _suggest(word: str, known: Collection[str]) -> str:
    close = difflib.get_close_matches(word.lower(), list(known), n=1)
    return f"Did you mean '{close[0]}'?" if close else f"Choose from {', '.join(known)}."
