"""`wordcue install`"""

from pathlib import Path

import click

from wordcue.hosts.install import HOSTS, install
from wordcue_cli import display
from wordcue_cli.delivery_options import FILE


@click.command("install")
@click.argument("host", type=click.Choice(list(HOSTS), case_sensitive=False))
@click.option("-d", "--dir", "folder", type=FILE, metavar="DIR", help="The host's scripts folder, if not the usual.")
@click.option("--force", is_flag=True, help="Replace a script that differs from this one.")
def command(host: str, folder: Path | None, force: bool) -> None:
    """Add wordcue to mpv or DaVinci Resolve."""
    display.say(f"Installed {install(host, folder, force=force)}. {HOSTS[host].usage}")
