from __future__ import annotations

import sys
from functools import partial
from pathlib import Path
from typing import Any

import click

from climbtui.cli.options import climbing_options, config_option


@click.command()
@click.argument("change", required=False, type=click.Path(allow_dash=True, readable=False))
@click.option("--from", "from_rev", metavar="REV", help="Take a branch's changes since it forked.")
@click.option("--base", metavar="REV", help="Measure HEAD against REV, and commit nothing.")
@click.option(
    "--only", multiple=True, type=click.Path(path_type=Path), help="Take only these uncommitted edits."
)
@click.option("--dry-run", is_flag=True, help="Measure, but neither ask nor commit.")
@config_option
@climbing_options
def command(
    change: str | None,
    from_rev: str | None,
    base: str | None,
    only: tuple[Path, ...],
    dry_run: bool,
    config: Path | None,
    plain: bool,
    as_json: bool,
    **overrides: Any,
) -> None:
    """Measure a change against the committed version.

    CHANGE is a diff file, or - for standard input. Without it, the change is the uncommitted edits to
    tracked files.
    """
    from climbtui.base.files import read_bytes
    from climbtui.cli.watching import watch
    from climbtui.config.find import find_config
    from climbtui.engine.begin import begin_climb
    from climbtui.engine.climb import run_climb
    from climbtui.engine.request import ChangeSource, ClimbRequest, Overrides
    from climbtui.repo.diffs import DIFF_LIMIT

    config = config.absolute() if config else find_config(Path.cwd())
    if change == "-":
        diff, name = sys.stdin.buffer.read(DIFF_LIMIT + 1), "stdin"
        _take_keys_from_terminal()
    else:
        diff, name = None if change is None else read_bytes(Path(change), DIFF_LIMIT), change or ""
    source = ChangeSource(diff, name, from_rev, base, only)
    climb = begin_climb(ClimbRequest(config, source, Overrides(**overrides), dry_run))
    sys.exit(watch(climb, partial(run_climb, climb), plain=plain, as_json=as_json).exit_status)


def _take_keys_from_terminal() -> None:
    """After `git diff | climbtui run -`, the app needs the keyboard back."""
    import os
    from contextlib import suppress

    if sys.stdout.isatty():
        with suppress(OSError), Path(os.ttyname(sys.stdout.fileno())).open("rb") as terminal:
            os.dup2(terminal.fileno(), sys.stdin.fileno())
