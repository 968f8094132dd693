"""Follows a climb to its end: in the app on a terminal, or else as plain lines."""

from __future__ import annotations

import signal
import sys
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress

import click

from climbtui.base.text import visible
from climbtui.cli.options import on_terminal
from climbtui.cli.stored import print_report
from climbtui.engine.watch import Controls, Observer
from climbtui.report import figures
from climbtui.report.model import Report
from climbtui.store.climbs import StoredClimb

_QUIET_SECONDS = 2.0  # between two lines of progress


class PlainProgress(Observer):
    def __init__(self) -> None:
        self._last = ""
        self._next = 0.0

    def progress(self, report: Report) -> None:
        if not self._next:
            say(f"Climb {report.id}: {report.title}. {figures.forecast_line(report.forecast)}")
            for note in report.notes:
                say(f"Note: {note}")
            self._next = time.monotonic()
        line = _progress_line(report)
        if report.runs and line != self._last and time.monotonic() >= self._next:
            say(line)
            self._last, self._next = line, time.monotonic() + _QUIET_SECONDS


def watch(
    climb: StoredClimb, work: Callable[[Observer, Controls], Report], *, plain: bool, as_json: bool
) -> Report:
    """Do the work, print its report and return it."""
    if on_terminal() and not (plain or as_json):
        from climbtui.tui.launch import watch_climb

        report = watch_climb(climb, work)
    else:
        with stopped_by_signals() as controls:
            report = work(PlainProgress(), controls)
    with suppress(OSError):  # the terminal may be gone
        print_report(report, as_json=as_json)
    return report


@contextmanager
def stopped_by_signals() -> Iterator[Controls]:
    """Ctrl-C, SIGTERM and a closed terminal all stop the runs in good order."""
    controls = Controls()
    numbers = (signal.SIGINT, signal.SIGTERM, signal.SIGHUP)
    heeded = [n for n in numbers if n != signal.SIGHUP or signal.getsignal(n) != signal.SIG_IGN]  # nohup
    before = {number: signal.signal(number, lambda *_: controls.stop.set()) for number in heeded}
    try:
        yield controls
    finally:
        for number, handler in before.items():
            signal.signal(number, handler)


def say(line: str) -> None:
    with suppress(OSError):
        click.echo(visible(line), file=sys.stderr)


def _progress_line(report: Report) -> str:
    scores = (
        f"{figures.SET_NAMES[r.set].lower()} {figures.score_change(r)}"
        for r in report.sets
        if r.baseline.runs
    )
    parts = [f"{report.runs} runs judged", *scores]
    if report.priced_calls:
        parts.append(figures.money(report.usd, report.priced_calls, report.unknown_cost_calls))
    if any(cell.state == "waiting" for cell in report.cells):
        parts.append("waiting out a rate limit")
    return ", ".join(parts)
