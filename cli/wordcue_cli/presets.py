"""`wordcue presets`"""

import dataclasses
import json

import click


@click.command("presets")
@click.argument("name", required=False, metavar="[NAME|FILE]")
@click.option("--language", metavar="CODE", help="Show every value that applies to this language.")
@click.option("--resolved", is_flag=True, help="Show every value, with those that the preset inherits.")
def command(name: str | None, language: str | None, resolved: bool) -> None:
    """List the presets, or show one as TOML."""
    from wordcue.captions.presets import VERSION, find_preset, load_preset, preset_names, read_preset_text

    if name is None:
        for preset in map(load_preset, preset_names()):
            click.echo(f"{preset.name:<15}{preset.description}")
        return
    if language:
        from wordcue.text.languages import parse_language

        language = parse_language(language)
    preset = load_preset(name, language=language)
    if not (language or resolved):
        click.echo(read_preset_text(find_preset(name)), nl=False)
        return
    tables = {
        "": {"version": VERSION, "description": preset.description, "karaoke": preset.karaoke},
        "\n[rules]\n": dataclasses.asdict(preset.rules),
        "\n[style]\n": dataclasses.asdict(preset.style),
    }
    for heading, values in tables.items():
        click.echo(
            heading + "\n".join(f"{key} = {json.dumps(value, ensure_ascii=False)}" for key, value in values.items())
        )
