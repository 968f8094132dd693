"""How many runs a climb is likely to take, before anything is spent."""

from __future__ import annotations

from climbtui.verdict.rules.contract import RuleSettings
from climbtui.verdict.rules.means import DEFAULT_RUNS


def likely_runs(settings: RuleSettings) -> tuple[int, int]:
    tasks = settings.tuning + settings.held_out
    if settings.name == "means":
        runs = 2 * tasks * (settings.runs or DEFAULT_RUNS)
        return runs, runs
    most = 2 * tasks * settings.runs if settings.runs else 150 + 2 * tasks
    return min(most, max(18, 2 * min(settings.tuning, 30))), most
