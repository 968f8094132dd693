"""Phrases that the rules' reasons share."""

from __future__ import annotations

from climbtui.verdict.rules.table import Means

NEVER_PASSED = "Neither version passed a single tuning run, so there is nothing to keep."
NO_HELD_OUT = "There are no held-out tasks, so nothing shows that this holds on other tasks."


def task_name(task: int) -> str:
    """The report puts the task's text in its place."""
    return f"{{task:{task}}}"


def counted(count: int, noun: str) -> str:
    return f"{count} {noun}{'' if count == 1 else 's'}"


def moved(means: Means, unit: str = "") -> str:
    """As "rose from 0.50 to 0.75", with as many places as it takes to tell the two apart."""
    before, after = (max(0.0, mean) for mean in means.both)  # a running sum can end a hair under 0
    places = 4 if unit and max(before, after) < 0.1 else 2
    if not means.change:
        return f"stayed at {unit}{before:.{places}f}"
    while f"{before:.{places}f}" == f"{after:.{places}f}":
        places += 1
    verb = "rose" if means.change > 0 else "fell"
    return f"{verb} from {unit}{before:.{places}f} to {unit}{after:.{places}f}"
