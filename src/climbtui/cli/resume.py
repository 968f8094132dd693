from __future__ import annotations

import sys
from functools import partial
from pathlib import Path
from typing import Any

import click

from climbtui.cli.options import climb_argument, climbing_options, config_option


@click.command()
@climb_argument
@click.option("--rounds", type=click.IntRange(1), metavar="N", help="For an improve: its rounds in all.")
@click.option("--allow", multiple=True, metavar="PROPOSAL", help="Run this proposal, which you have seen.")
@click.option("--skip", multiple=True, metavar="PROPOSAL", help="Go on without this proposal.")
@config_option
@climbing_options
def command(
    climb_id: str,
    rounds: int | None,
    allow: tuple[str, ...],
    skip: tuple[str, ...],
    config: Path | None,
    plain: bool,
    as_json: bool,
    **given: Any,
) -> None:
    """Go on with an unfinished or inconclusive climb, or an improve, repeating no finished run.

    ID is the id of either, a unique start of one, or `last`.
    """
    from climbtui.cli.stored import open_store
    from climbtui.cli.watching import watch
    from climbtui.engine.climb import resume_climb
    from climbtui.engine.request import Overrides
    from climbtui.store.improve import find_loop

    store, overrides = open_store(config), Overrides(**given)
    if loop := find_loop(store, climb_id):
        from climbtui.cli.improve_watching import watch_loop
        from climbtui.engine.improve.loop import answer_proposals, resume_loop

        answer_proposals(loop, allow, skip)
        go_on = partial(resume_loop, loop, overrides=overrides, rounds=rounds)
        sys.exit(watch_loop(loop, go_on, plain=plain, as_json=as_json).exit_status)
    climb = store.find(climb_id)
    if rounds or allow or skip:
        raise click.UsageError(f"--rounds, --allow and --skip are for an improve, and {climb.id} is a climb.")
    work = partial(resume_climb, climb, overrides=overrides)
    sys.exit(watch(climb, work, plain=plain, as_json=as_json).exit_status)
