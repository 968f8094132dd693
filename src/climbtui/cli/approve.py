from __future__ import annotations

import sys
from pathlib import Path

import click

from climbtui.cli.options import climb_argument, config_option, json_option


@click.command()
@climb_argument
@click.option("--branch", metavar="NAME", help="Commit on the measured base, as this new branch.")
@click.option("--no-verify", is_flag=True, help="Skip the repository's hooks.")
@json_option
@config_option
def command(climb_id: str, branch: str | None, no_verify: bool, as_json: bool, config: Path | None) -> None:
    """Commit a kept change, or say yes to the question on which a climb paused.

    ID is a climb's id, a unique start of one, or `last`.
    """
    from climbtui.cli.stored import open_store, print_answer
    from climbtui.engine.answer import approve

    report = approve(open_store(config).find(climb_id), branch, verify=not no_verify)
    print_answer(report, as_json=as_json)
    sys.exit(report.exit_status if report.verdict == "keep" else 0)
