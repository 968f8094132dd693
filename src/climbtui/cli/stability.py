from __future__ import annotations

import sys
import time
from contextlib import suppress
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from climbtui.cli.options import config_option, json_option
from climbtui.cli.score import Finite, sigma_option

if TYPE_CHECKING:
    from climbtui.report.stability import Progress

_QUIET_SECONDS = 2.0  # between two lines of progress, unless a total has come in
_PATH = click.Path(path_type=Path, readable=False)
_POSITIVE = Finite(0, min_open=True)


@click.command(options_metavar="[OPTIONS] [--")
@click.argument("argv", metavar="COMMAND...]", nargs=-1)
@click.option("--runs", type=click.IntRange(2, 1000), metavar="N", help="Sweeps or runs. By default 5.")
@click.option("--history", multiple=True, type=_PATH, metavar="FILE...", help="Take the runs from results.")
@click.option(
    "--hash",
    "hash_files",
    multiple=True,
    type=_PATH,
    metavar="FILE",
    help="A file of the evaluation chain. Repeat it for each.",
)
@click.option("--pin-commit", is_flag=True, help="Put the commit inside the chain hash.")
@click.option("--learnings", type=_PATH, metavar="FILE", help="In place of .climb/learnings.yaml.")
@click.option("--set-baseline", is_flag=True, help="Make this result the baseline, whatever it is.")
@click.option(
    "--noise-threshold",
    type=_POSITIVE,
    metavar="X",
    help="A stdev under this is STABLE. By default 0.1 for the workflow, or else 2.",
)
@sigma_option
@click.option(
    "--higher-is-better/--lower-is-better",
    default=None,
    help="By default as for the baseline; at first higher for the workflow, or else lower.",
)
@click.option("--jobs", "-j", type=click.IntRange(1, 1024), metavar="N", help="Runs at once.")
@click.option("--max-runs", type=click.IntRange(1), metavar="N", help="The workflow's budget in runs.")
@click.option("--max-usd", type=_POSITIVE, metavar="USD", help="The workflow's budget in dollars.")
@click.option("--timeout", type=_POSITIVE, metavar="SECONDS", help="For one run of COMMAND. By default 1800.")
@click.option("--plain", is_flag=True, hidden=True, expose_value=False)  # it always is
@config_option
@json_option
def command(argv: tuple[str, ...], history: tuple[Path, ...], as_json: bool, **options: Any) -> None:
    """Measure the noise of one version, and its drift from the stored baseline.

    The runs come from the configured workflow, with its tracked files as they are on disk; or from
    COMMAND, which prints a number or findings; or from --history. A REGRESSION exits 1.
    """
    from climbtui.cli.stored import print_json
    from climbtui.cli.watching import stopped_by_signals
    from climbtui.engine.stability.measure import StabilityRequest, measure_stability
    from climbtui.report.stability import format_stability

    if history:  # as a shell expands --history results/*.json
        argv, history = (), (*history, *map(Path, argv))
    if (argv or history) and (options["max_runs"] or options["max_usd"]):
        raise click.UsageError("--max-runs and --max-usd are for the configured workflow. Use --runs.")
    if options["timeout"] and not argv:
        raise click.UsageError("--timeout is for a COMMAND. For the workflow, set `timeout` in climb.yaml.")
    with stopped_by_signals() as controls:
        report = measure_stability(StabilityRequest(argv, history, **options), controls, _ProgressLines())
    with suppress(OSError):  # the terminal may be gone
        print_json(report) if as_json else click.echo(format_stability(report))
    sys.exit(report.exit_status)


class _ProgressLines:
    def __init__(self) -> None:
        self._done = self._totals = -1
        self._next = 0.0

    def __call__(self, progress: Progress) -> None:
        from climbtui.cli.watching import say
        from climbtui.report.stability import progress_line

        due = progress.done > self._done and time.monotonic() >= self._next
        if due or len(progress.totals) > self._totals:
            say(progress_line(progress))
            self._done, self._totals = progress.done, len(progress.totals)
            self._next = time.monotonic() + _QUIET_SECONDS
