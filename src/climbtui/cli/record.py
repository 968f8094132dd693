from __future__ import annotations

import sys

import click

from climbtui.records.recorder import Recorder

_when = click.option("--when", metavar="TEXT", help="The condition on which the check runs.")


@click.group()
def command() -> None:
    """Record a check, cost, round or score from a shell script.

    Outside a climb nothing is recorded, and a check still runs.
    """


@command.command()
@click.argument("name")
@click.argument("argv", metavar="-- COMMAND...", nargs=-1, required=True)
@_when
@click.option("--optional", is_flag=True, help="The script goes on if it fails.")
def check(name: str, argv: tuple[str, ...], when: str | None, optional: bool) -> None:
    """Run a command as a check. Exits 1 if it fails."""
    sys.exit(not Recorder().check(name, argv, when=when, optional=optional))


@command.command()
@click.argument("name")
@_when
def skip(name: str, when: str | None) -> None:
    """Record that a check's condition was not met."""
    Recorder().skip(name, when=when)


@command.command()
@click.argument("usd", required=False, type=click.FloatRange(0))
@click.option("--model", default="")
@click.option("--input-tokens", type=click.IntRange(0))
@click.option("--output-tokens", type=click.IntRange(0))
def cost(usd: float | None, model: str, input_tokens: int | None, output_tokens: int | None) -> None:
    """Record one model call: its dollars, or its model and tokens."""
    Recorder().cost(usd, model=model, input_tokens=input_tokens, output_tokens=output_tokens)


@command.command("round")
@click.argument("reason", default="")
def another_round(reason: str) -> None:
    """Record that the work went back for another round."""
    Recorder().round(reason)


@command.command()
@click.argument("value", type=click.FloatRange(0, 1))
def score(value: float) -> None:
    """Give the run a score from 0 to 1."""
    Recorder().score(value)
