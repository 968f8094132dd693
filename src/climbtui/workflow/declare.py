"""The `run:declare` event: every protection of a workflow, whether or not a run will reach it."""

from __future__ import annotations

from collections.abc import Sequence

from climbtui.records.events import Event
from climbtui.workflow.state import event
from climbtui.workflow.steps.sequence import Step
from climbtui.workflow.steps.work import Work


def declaration(steps: Sequence[Step]) -> Event:
    """`steps` are all of the workflow's, in the order in which they end."""
    work = ["/".join(step.place.path) for step in steps if isinstance(step.action, Work)]
    done = 0
    events: list[Event] = []
    conditions = []
    for step in steps:
        done += isinstance(step.action, Work)
        own = step.action.declared() + ([step.action.judge.declared()] if step.action.judge else [])
        # A check that is moved ahead of the work still runs, and checks nothing.
        order = {"after": work[:done], "before": work[done:]}
        events += [declared | {"terms": declared["terms"] | order} for declared in own]
        # A script that decides whether a protection runs needs guarding as a check's script does.
        path = step.place.path
        if step.when and any(tuple(declared["path"][: len(path)]) == path for declared in events):
            cwd = step.place.cwd_written
            conditions += [{"argv": command.with_settings, "cwd": cwd} for command in step.when.commands()]
    return event("run:declare", (), events=events, conditions=conditions)
