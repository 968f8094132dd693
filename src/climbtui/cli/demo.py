from __future__ import annotations

import sys
import tempfile
from functools import partial
from pathlib import Path
from typing import Any

import click

from climbtui.cli.options import climbing_options


@click.command()
@click.option("--dry-run", is_flag=True, help="Measure, but neither ask nor commit.")
@climbing_options
def command(dry_run: bool, plain: bool, as_json: bool, **overrides: Any) -> None:
    """Run a whole climb in a scratch repository.

    Only the model is a stand-in: it is scripted, and needs no key and no network.
    """
    from climbtui.cli.watching import say, watch
    from climbtui.engine.begin import begin_climb
    from climbtui.engine.climb import run_climb
    from climbtui.engine.request import ClimbRequest, Overrides
    from climbtui.starters.demo import make_demo

    config = make_demo(Path(tempfile.mkdtemp(prefix="climbtui-demo-")).resolve())
    say("This is the demo: a real climb, on a scripted stand-in for a model.")
    climb = begin_climb(ClimbRequest(config, overrides=Overrides(**overrides), dry_run=dry_run))
    report = watch(climb, partial(run_climb, climb), plain=plain, as_json=as_json)
    say(f"To look round the demo's repository: cd {config.parent}")
    sys.exit(report.exit_status)
