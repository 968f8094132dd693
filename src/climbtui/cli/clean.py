from __future__ import annotations

from pathlib import Path

import click

from climbtui.cli.options import config_option


@click.command()
@click.option(
    "--older-than", type=click.FloatRange(0), default=0, metavar="DAYS", help="Keep younger climbs too."
)
@click.option("--dry-run", is_flag=True, help="Say what would go, and remove nothing.")
@config_option
def command(older_than: float, dry_run: bool, config: Path | None) -> None:
    """Remove settled climbs, old records of `stability` and stale checkouts.

    Running, pending, unfinished and inconclusive climbs stay, as does an `improve` that has not ended.
    """
    from climbtui.base.files import MEGABYTE
    from climbtui.base.text import counted
    from climbtui.cli.stored import open_store
    from climbtui.engine.clean import clean

    done = clean(open_store(config), older_than, dry_run=dry_run)
    what = f"{counted(done.climbs, 'climb')} ({done.size / MEGABYTE:.1f} MB)"
    stale = f" and {counted(done.areas, 'folder')} of stale checkouts" if done.areas else ""
    click.echo(f"{'Would remove' if dry_run else 'Removed'} {what}{stale}. {done.kept} kept.")
