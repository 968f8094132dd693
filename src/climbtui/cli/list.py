from __future__ import annotations

import time
from pathlib import Path
from typing import TYPE_CHECKING

import click

from climbtui.cli.options import config_option

if TYPE_CHECKING:
    from climbtui.report.model import Headline


@click.command()
@click.option("--json", "as_json", is_flag=True, help="Print a JSON list.")
@config_option
def command(as_json: bool, config: Path | None) -> None:
    """List past climbs, newest first."""
    from climbtui.base.errors import ClimbError
    from climbtui.base.text import visible
    from climbtui.cli.stored import open_store, print_json
    from climbtui.report.stored import read_headline

    headlines = []
    for climb in open_store(config).climbs():
        try:
            headlines.append(read_headline(climb))
        except ClimbError as error:
            click.echo(visible(str(error)), err=True)
    if as_json:
        print_json(headlines)
    elif not headlines:
        click.echo("There are no climbs here yet. Start one with `climbtui run`.")
    else:
        rows = [
            ["ID", "Date", "Verdict", "Outcome", "Tuning", "Held out", "Runs", "Cost", "Change"],
            *map(_row, headlines),
        ]
        widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
        click.echo("\n".join("  ".join(map(str.ljust, row, widths)).rstrip() for row in rows))


def _row(climb: Headline) -> list[str]:
    from climbtui.report.figures import money, score_change

    scores = [*map(score_change, climb.sets), "-"]
    return [
        climb.id,
        time.strftime("%Y-%m-%d %H:%M", time.localtime(climb.created)),
        climb.verdict or "running",
        climb.outcome.replace("_", " "),
        *scores[:2],
        str(climb.runs_started),
        money(climb.usd, climb.priced_calls, climb.unknown_cost_calls),
        climb.title,
    ]
