from __future__ import annotations

import sys
from functools import partial
from pathlib import Path
from typing import Any

import click

from climbtui.cli.options import climb_argument, climbing_options, config_option


@click.command()
@climb_argument
@config_option
@climbing_options
def command(climb_id: str, config: Path | None, plain: bool, as_json: bool, **overrides: Any) -> None:
    """Go on with an unfinished or inconclusive climb, repeating no finished run.

    ID is a climb's id, a unique start of one, or `last`.
    """
    from climbtui.cli.stored import open_store
    from climbtui.cli.watching import watch
    from climbtui.engine.climb import resume_climb
    from climbtui.engine.request import Overrides

    climb = open_store(config).find(climb_id)
    work = partial(resume_climb, climb, overrides=Overrides(**overrides))
    sys.exit(watch(climb, work, plain=plain, as_json=as_json).exit_status)
