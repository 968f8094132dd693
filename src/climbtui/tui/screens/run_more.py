"""Resumes a climb, asking first for a larger budget if the budget is what stopped it."""

from __future__ import annotations

import math
from collections.abc import Callable
from typing import Any

from textual.app import App

from climbtui.engine.request import Overrides
from climbtui.tui.following import Following
from climbtui.tui.widgets.ask import Ask

Resume = Callable[[Overrides], None]


def run_more(app: App[Any], following: Following) -> None:
    report = following.report
    assert report
    next_pair = 2 * report.usd / max(report.runs_started, 1)
    if report.priced_calls and report.usd + next_pair >= report.max_usd:
        ask_for_dollars(app, report.usd, report.max_usd, following.resume)
    elif report.max_runs and report.runs_started + 2 > report.max_runs:
        ask_for_runs(app, report.runs_started, report.max_runs, following.resume)
    else:
        following.resume(Overrides())


def ask_for_dollars(app: App[Any], used: float, limit: float, resume: Resume) -> None:
    spent = f"${used:,.2f} of ${limit:,g} is spent."
    ask_for_limit(
        app, "New budget, in dollars", spent, max(used, limit), lambda usd: resume(Overrides(max_usd=usd))
    )


def ask_for_runs(app: App[Any], used: int, limit: int, resume: Resume) -> None:
    def given(runs: float) -> None:
        resume(Overrides(max_runs=math.ceil(runs)))

    ask_for_limit(
        app, "New budget, in runs", f"{used:,} of {limit:,} runs are spent.", max(used, limit), given
    )


def ask_for_limit(
    app: App[Any], title: str, spent: str, above: float, given: Callable[[float], None]
) -> None:
    """Offers twice as much."""

    def problem(text: str) -> str | None:
        return None if _number(text) > above else f"Give a number above {above:g}."

    hint, offer = f"{spent} The new limit counts that too.", f"{math.ceil(200 * above) / 100:.10g}"
    ask = Ask(title, value=offer, hint=hint, enter="run more", problem=problem)
    app.push_screen(ask, lambda text: None if text is None else given(_number(text)))


def _number(text: str) -> float:
    try:
        number = float(text.strip().removeprefix("$"))
    except ValueError:
        return 0
    return number if math.isfinite(number) else 0
