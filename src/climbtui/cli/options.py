"""The options that several commands share."""

from __future__ import annotations

import sys
from collections.abc import Callable
from pathlib import Path
from typing import Any, TypeVar

import click

F = TypeVar("F", bound=Callable[..., Any])

config_option = click.option(
    "--config",
    type=click.Path(exists=True, dir_okay=False, path_type=Path),
    help="The climb.yaml to use. By default, the one in this folder or above.",
)
json_option = click.option("--json", "as_json", is_flag=True, help="Print the report as JSON.")


def _climb_ids(context: click.Context, _: click.Parameter, typed: str) -> list[str]:
    from climbtui.base.errors import ClimbError
    from climbtui.store.climbs import Store

    try:
        ids = [climb.id for climb in Store.around(Path.cwd()).climbs()]
    except ClimbError:
        return []
    return [name for name in ("last", *ids) if name.startswith(typed)]


climb_argument = click.argument("climb_id", metavar="ID", shell_complete=_climb_ids)


def climbing_options(command: F) -> F:
    """For the commands that measure. They take `plain` and `as_json`, and the rest as `Overrides`."""
    options = [
        click.option("--mode", type=click.Choice(["attended", "auto"]), help="Who decides on a keep."),
        click.option("--jobs", "-j", type=click.IntRange(1, 1024), metavar="N", help="Runs at once."),
        click.option("--max-runs", type=click.IntRange(1), metavar="N", help="The budget in runs."),
        click.option(
            "--max-usd", type=click.FloatRange(0, min_open=True), metavar="USD", help="The budget in dollars."
        ),
        click.option("--cluster", metavar="ADDRESS", help="Run on this Dask cluster; `local` starts one."),
        click.option("--plain", is_flag=True, help="Print progress and the report, without the app."),
        json_option,
    ]
    for option in reversed(options):
        command = option(command)
    return command


def on_terminal() -> bool:
    return sys.stdin.isatty() and sys.stdout.isatty()
