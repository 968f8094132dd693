from __future__ import annotations

import sys
from functools import partial
from pathlib import Path
from typing import Any

import click

from climbtui.cli.options import climbing_options, config_option


@click.command()
@click.option("--rounds", type=click.IntRange(1), metavar="N", help="The most rounds to play.")
@click.option("--proposals", type=click.IntRange(1, 20), metavar="N", help="Proposals in each round.")
@click.option("--dry-run", is_flag=True, help="Propose and measure, but neither ask nor commit.")
@config_option
@climbing_options
def command(
    rounds: int | None,
    proposals: int | None,
    dry_run: bool,
    config: Path | None,
    plain: bool,
    as_json: bool,
    **overrides: Any,
) -> None:
    """Let the proposer in climb.yaml write changes, and climb each.

    A round's winner is committed, and the next round starts from it. One budget covers every run and the
    proposer's calls. `climbtui resume` goes on after a stop.
    """
    from climbtui.cli.improve_watching import watch_loop
    from climbtui.config.find import find_config
    from climbtui.engine.improve.begin import begin_loop
    from climbtui.engine.improve.loop import run_loop
    from climbtui.engine.request import ClimbRequest, Overrides

    config = config.absolute() if config else find_config(Path.cwd())
    loop = begin_loop(
        ClimbRequest(config, overrides=Overrides(**overrides), dry_run=dry_run), rounds, proposals
    )
    sys.exit(watch_loop(loop, partial(run_loop, loop), plain=plain, as_json=as_json).exit_status)
