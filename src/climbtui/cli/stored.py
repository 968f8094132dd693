"""Opens the store for a command, and prints a report."""

from __future__ import annotations

import shutil
import sys
from pathlib import Path
from typing import TYPE_CHECKING

import click

from climbtui.store.climbs import Store

if TYPE_CHECKING:
    from climbtui.report.model import Report


def open_store(config: Path | None) -> Store:
    store = Store(config.absolute().parent) if config else Store.around(Path.cwd())
    if store.landing.exists():  # the engine is slow to import, and seldom has anything to recover
        from climbtui.engine.answer import recover

        recover(store)
    return store


def print_report(report: Report, *, as_json: bool) -> None:
    if as_json:
        print_json(report)
    else:
        from climbtui.report.text import format_report

        click.echo(format_report(report, shutil.get_terminal_size().columns if sys.stdout.isatty() else None))


def print_answer(report: Report, *, as_json: bool) -> None:
    """What an approval or a rejection led to."""
    from climbtui.base.text import visible
    from climbtui.report.figures import outcome_line

    if as_json:
        print_json(report)
    else:
        click.echo(visible(outcome_line(report)), err=report.commit_error is not None)


def print_json(value: object) -> None:
    import json

    import msgspec

    click.echo(json.dumps(msgspec.to_builtins(value)))  # ASCII, so no text can act on a terminal
