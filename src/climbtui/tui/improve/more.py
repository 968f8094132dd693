"""Asks for whatever a loop has run out of, and goes on with it."""

from __future__ import annotations

import math
from functools import partial
from typing import Any

from textual.app import App

from climbtui.engine.improve.loop import resume_loop
from climbtui.engine.request import Overrides
from climbtui.tui.improve.following import LoopFollowing
from climbtui.tui.widgets.ask import Ask


def go_on(app: App[Any], following: LoopFollowing) -> None:
    report, resume = following.report, partial(resume_loop, following.loop)
    spent = report.spent
    used: float
    if report.ending in ("rounds", "patience"):
        what, used, offer = "rounds", len(report.rounds), max(report.max_rounds, len(report.rounds) + 3) * 1.0
    elif report.ending == "budget" and report.max_runs and spent.runs >= report.max_runs:
        what, used, offer = "runs", spent.runs, 2 * report.max_runs
    elif report.ending == "budget" and round(spent.usd - report.max_usd, 6) >= 0:
        what, used, offer = "dollars", spent.usd, 2 * report.max_usd
    else:
        following.start(resume)
        return

    def problem(text: str) -> str | None:
        try:
            enough = used < (float(text) if what == "dollars" else int(text)) < math.inf
        except ValueError:
            enough = False
        return None if enough else f"Give a number of {what} above {used:g}."

    def answered(text: str | None) -> None:
        if text and what == "rounds":
            following.start(partial(resume, rounds=int(text)))
        elif text:
            overrides = Overrides(max_runs=int(text)) if what == "runs" else Overrides(max_usd=float(text))
            following.start(partial(resume, overrides=overrides))

    hint = f"{used:g} are used. No finished run is repeated."
    title = f"Go on, up to how many {what} in all?"
    app.push_screen(Ask(title, value=f"{offer:.10g}", hint=hint, enter="go on", problem=problem), answered)
