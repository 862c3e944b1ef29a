"""--sounds, for both `caption` and `render`."""

import click

sounds_option = click.option("--sounds", is_flag=True, help="Tag sounds such as [applause], and put ♪ round singing.")
