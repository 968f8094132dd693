from __future__ import annotations

import sys
from pathlib import Path

import click

from climbtui.cli.options import climb_argument, config_option, json_option


@click.command()
@climb_argument
@click.option("--note", default="", help="Why, for whoever reads the report later.")
@json_option
@config_option
def command(climb_id: str, note: str, as_json: bool, config: Path | None) -> None:
    """Turn down a kept change, or say no to the question on which a climb paused.

    ID is a climb's id, a unique start of one, or `last`.
    """
    from climbtui.cli.stored import open_store, print_answer
    from climbtui.engine.answer import reject

    report = reject(open_store(config).find(climb_id), note)
    print_answer(report, as_json=as_json)
    sys.exit(report.exit_status if report.verdict == "keep" else 0)
