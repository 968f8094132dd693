"""Follows an `improve` to its end: in the app on a terminal, or else as plain lines."""

from __future__ import annotations

import time
from collections.abc import Callable
from contextlib import suppress

import click

from climbtui.base.text import counted
from climbtui.cli.options import on_terminal
from climbtui.cli.stored import print_json
from climbtui.cli.watching import say, stopped_by_signals
from climbtui.engine.improve.watch import LoopObserver
from climbtui.engine.watch import Controls
from climbtui.report.figures import money
from climbtui.report.improve import LoopReport
from climbtui.report.improve_text import format_loop, proposal_line
from climbtui.store.improve import StoredLoop

_QUIET_SECONDS = 10.0  # between two lines about one stage


class PlainLoopProgress(LoopObserver):
    def __init__(self) -> None:
        self._fates: dict[str, str] | None = None
        self._stage = ""
        self._next = 0.0

    def loop_progress(self, report: LoopReport) -> None:
        if self._fates is None:
            say(f"Improve {report.id}: {report.workflow}, up to {counted(report.max_rounds, 'round')}.")
            self._fates = {proposal.label: proposal.fate for proposal in report.proposals}
        for proposal in report.proposals:
            passing = proposal.fate in ("queued", "running", "unfinished", "pending")
            if not passing and self._fates.get(proposal.label) != proposal.fate:
                self._fates[proposal.label] = proposal.fate
                say(f"  {proposal_line(proposal)}")
        stage, spent = f"Round {len(report.rounds)}: {report.reason}", report.spent
        if report.ending is None and (stage != self._stage or time.monotonic() >= self._next):
            cost = money(spent.usd, spent.priced_calls, spent.unknown_cost_calls)
            say(f"{stage} So far {counted(spent.runs, 'run')}{f', {cost}' if spent.priced_calls else ''}.")
            self._stage, self._next = stage, time.monotonic() + _QUIET_SECONDS


def watch_loop(
    loop: StoredLoop, work: Callable[[LoopObserver, Controls], LoopReport], *, plain: bool, as_json: bool
) -> LoopReport:
    """Do the work, print its report and return it."""
    if on_terminal() and not (plain or as_json):
        from climbtui.tui.improve.launch import show_loop

        report = show_loop(loop, work)
    else:
        with stopped_by_signals() as controls:
            report = work(PlainLoopProgress(), controls)
    with suppress(OSError):  # the terminal may be gone
        print_loop(loop, report, as_json=as_json)
    return report


def print_loop(loop: StoredLoop, report: LoopReport, *, as_json: bool) -> None:
    if as_json:
        print_json(report)
    else:
        click.echo(format_loop(report, loop.patch))
