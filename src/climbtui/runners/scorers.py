"""The scorers that climb.yaml or Python can name: a command, a rubric or a function."""

from __future__ import annotations

import json
from collections.abc import Callable
from dataclasses import replace
from pathlib import Path
from typing import Any

from climbtui.base.errors import CannotRun, TimedOut
from climbtui.base.text import one_line
from climbtui.config.models import ModelRef
from climbtui.runners.program import last_words
from climbtui.workflow.context import RunContext

Graded = dict[str, Any]  # facts, task, output, folder, files and tool_calls
Scorer = Callable[[Graded, RunContext], object]
_TRIES = 3


def score_with(scorer: Scorer, graded: Graded, context: RunContext) -> float:
    """A failed grading is tried again; the run is not."""
    for tries_left in reversed(range(_TRIES)):
        try:
            return _in_range(scorer(graded, context))
        except TimedOut:
            raise CannotRun("the scorer timed out") from None
        except CannotRun as error:
            if not (error.passing and tries_left):
                raise CannotRun(str(error)) from None
    raise AssertionError("the last try returns or raises")


def by_command(argv: list[str], graded: Graded, context: RunContext) -> str:
    done = context.processes.run(argv, context.folder, stdin=json.dumps(graded))
    if done.status:
        raise CannotRun(f"the scorer failed (exit {done.status}){last_words(done.stderr)}", passing=True)
    return done.stdout


def by_function(function: Callable[[Graded], float], graded: Graded, context: RunContext) -> object:
    try:
        return function(graded)
    except Exception as error:
        raise CannotRun(f"the scorer failed: {type(error).__name__}: {error}", passing=True) from None


def by_rubric(rubric: Path, model: ModelRef, home: Path, graded: Graded, context: RunContext) -> float:
    """`home` holds a scripted grader's file: the yardstick's copy, never the run's."""
    from climbtui.workflow.calls.rubric import grade, read_rubric

    if not (graded["facts"]["passed"] and graded["facts"]["goal_met"]):
        return 0.0
    return grade(read_rubric(rubric), model, graded["task"], graded["output"], replace(context, folder=home))


def _in_range(answer: Any) -> float:
    try:
        if 0 <= (score := float(answer)) <= 1:
            return score
    except (TypeError, ValueError):
        pass
    raise CannotRun(f"the scorer gave `{one_line(str(answer))}`, not a number from 0 to 1", passing=True)
