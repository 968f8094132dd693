"""Resumes a climb, asking first for a larger budget if the budget is what stopped it."""

from __future__ import annotations

import math
from collections.abc import Callable
from typing import Any

from textual.app import App

from climbtui.engine.request import Overrides
from climbtui.tui.following import Following
from climbtui.tui.widgets.ask import Ask


def run_more(app: App[Any], following: Following) -> None:
    report = following.report
    assert report
    next_pair = 2 * report.usd / max(report.runs_started, 1)

    def ask(
        title: str, spent: str, used: float, limit: float, overrides: Callable[[float], Overrides]
    ) -> None:
        def problem(text: str) -> str | None:
            return None if _number(text) > max(used, limit) else f"Give a number above {max(used, limit):g}."

        def resume(text: str | None) -> None:
            if text is not None:
                following.resume(overrides(_number(text)))

        hint = f"{spent} The new limit is for the whole climb."
        doubled = f"{2 * max(limit, math.ceil(used) if used > 2 * limit else 0):g}"
        app.push_screen(Ask(title, value=doubled, hint=hint, enter="run more", problem=problem), resume)

    if report.priced_calls and report.usd + next_pair >= report.max_usd:
        spent = f"${report.usd:,.2f} of ${report.max_usd:,g} is spent."
        ask("New budget, in dollars", spent, report.usd, report.max_usd, lambda usd: Overrides(max_usd=usd))
    elif report.max_runs and report.runs_started + 2 > report.max_runs:
        spent, used = f"{report.runs_started:,} of {report.max_runs:,} runs are spent.", report.runs_started
        ask(
            "New budget, in runs",
            spent,
            used,
            report.max_runs,
            lambda runs: Overrides(max_runs=math.ceil(runs)),
        )
    else:
        following.resume(Overrides())


def _number(text: str) -> float:
    try:
        number = float(text.strip().removeprefix("$"))
    except ValueError:
        return 0
    return number if math.isfinite(number) else 0
