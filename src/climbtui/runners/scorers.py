"""The scorers that climb.yaml or Python can name: a command, a rubric or a function."""

from __future__ import annotations

import json
from collections.abc import Callable, Mapping
from dataclasses import replace
from pathlib import Path
from typing import Any

from climbtui.base.errors import CannotRun, TimedOut
from climbtui.base.text import last_words, one_line
from climbtui.config.models import ModelRef, as_model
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


def rubric_scorer(rubric: Path, model: ModelRef, home: Path, variables: Mapping[str, str]) -> Scorer:
    """`home` holds a scripted grader's file: the yardstick's copy, never the run's."""
    from climbtui.workflow.calls.endpoints import locate
    from climbtui.workflow.calls.rubric import grade, read_rubric

    criteria = read_rubric(rubric)
    if not as_model(model).name.startswith("scripted:"):
        try:
            locate(as_model(model), variables)  # a missing key shows now, not after the first paid runs
        except CannotRun as error:
            raise CannotRun(f"The grader cannot be asked: {error}") from None

    def score(graded: Graded, context: RunContext) -> float:
        if not (graded["facts"]["passed"] and graded["facts"]["goal_met"]):
            return 0.0
        return grade(criteria, model, graded["task"], graded["output"], replace(context, folder=home))

    return score


def _in_range(answer: Any) -> float:
    try:
        if 0 <= (score := float(answer)) <= 1:
            return score
    except (TypeError, ValueError):
        pass
    raise CannotRun(f"the scorer gave `{one_line(str(answer))}`, not a number from 0 to 1", passing=True)
