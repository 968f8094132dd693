from __future__ import annotations

import json
import math
import sys
from pathlib import Path
from typing import Any, NoReturn

import click

from climbtui.base.errors import BadInput
from climbtui.base.text import visible


class Finite(click.FloatRange):
    def convert(self, value: Any, param: click.Parameter | None, ctx: click.Context | None) -> Any:
        if not math.isfinite(number := super().convert(value, param, ctx)):
            self.fail(f"{value} is not a finite number.", param, ctx)
        return number


sigma_option = click.option(
    "--sigma",
    type=Finite(0),
    default=1.0,
    metavar="X",
    help="A difference within this many of the baseline's stdevs is NOISE. By default 1.",
)


class _NeverFails(click.Command):
    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        try:
            return super().parse_args(ctx, args)
        except click.UsageError as error:
            _give_up(error.format_message())


@click.command(cls=_NeverFails)
@click.option("--input", "source", default="-", metavar="FILE", help="The runs. By default, standard input.")
@click.option(
    "--noise-threshold",
    type=Finite(0, min_open=True),
    default=2.0,
    metavar="X",
    help="A stdev under this is STABLE. By default 2.",
)
@sigma_option
@click.option("--higher-is-better", is_flag=True, help="A larger total is an IMPROVEMENT.")
def command(source: str, **criteria: Any) -> None:
    """Judge the stability of runs given as JSON, and print one line of JSON.

    \b
    {"runs": [{"run_id": 1, "findings": {"high": 6, "low": 5}}, ...],
     "baseline": {"mean_total": 30.0, "stdev_total": 1.5, "n_runs": 5}}

    The baseline is optional, and so is its `n_runs`. This command always exits 0: bad input gives the
    verdict ERROR.
    """
    from climbtui.base.files import read_bytes
    from climbtui.cli.stored import print_json
    from climbtui.engine.stability.inputs import INPUT_LIMIT, read_score_input
    from climbtui.verdict.stability import Criteria, score_totals

    if source == "-" and (sys.stdin is None or sys.stdin.isatty()):
        _give_up("Give the runs on standard input, or with --input.")
    try:
        data = (
            sys.stdin.buffer.read(INPUT_LIMIT + 1) if source == "-" else read_bytes(Path(source), INPUT_LIMIT)
        )
        totals, baseline = read_score_input(data, "The input" if source == "-" else source)
    except (BadInput, OSError) as error:
        _give_up(str(error))
    print_json(score_totals(totals, baseline, Criteria(**criteria)))


def _give_up(message: str) -> NoReturn:
    from climbtui.verdict.stability import PROTOCOL, Score

    click.echo(f"climbtui: {visible(message)}", err=True)
    blank = dict.fromkeys(Score.__struct_fields__)
    click.echo(json.dumps(blank | {"verdict": "ERROR", "protocol": PROTOCOL, "error": message}))
    sys.exit(0)
