from __future__ import annotations

from pathlib import Path

import click

from climbtui.base.errors import BadInput
from climbtui.cli.options import on_terminal


@click.command()
@click.argument("file", type=click.Path(exists=True, dir_okay=False, path_type=Path))
def command(file: Path) -> None:
    """Show a run's record in the app."""
    if not on_terminal():
        raise BadInput("`climbtui open` needs a terminal. A record is JSON Lines, so `jq` reads it too.")
    from climbtui.tui.launch import open_record

    open_record(file)
