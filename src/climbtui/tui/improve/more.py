"""Asks for whatever a loop has run out of, and goes on with it."""

from __future__ import annotations

import math
from functools import partial
from typing import Any

from textual.app import App

from climbtui.base.text import counted
from climbtui.engine.improve.loop import resume_loop
from climbtui.engine.request import Overrides
from climbtui.tui.improve.following import LoopFollowing
from climbtui.tui.screens.run_more import ask_for_dollars, ask_for_limit, ask_for_runs


def go_on(app: App[Any], following: LoopFollowing) -> None:
    report, spent = following.report, following.report.spent

    def resume(overrides: Overrides, rounds: int | None = None) -> None:
        following.start(partial(resume_loop, following.loop, overrides=overrides, rounds=rounds))

    if report.ending in ("rounds", "patience"):
        played = len(report.rounds)
        told = f"It has played {counted(played, 'round')}."
        ask_for_limit(
            app, "Rounds in all", told, played, lambda rounds: resume(Overrides(), math.ceil(rounds))
        )
    elif report.ending == "budget" and report.max_runs and spent.runs >= report.max_runs:
        ask_for_runs(app, spent.runs, report.max_runs, resume)
    elif report.ending == "budget" and round(spent.usd - report.max_usd, 6) >= 0:
        ask_for_dollars(app, spent.usd, report.max_usd, resume)
    else:
        resume(Overrides())
