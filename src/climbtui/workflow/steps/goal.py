"""The `goal` step: a model marks each requirement met or unmet, and code adds them up."""

from __future__ import annotations

from typing import Annotated, Literal

import msgspec
from msgspec import Meta, Struct

from climbtui.base.text import clip, one_line
from climbtui.config.workflow import Prompted
from climbtui.records.events import Event
from climbtui.workflow.calls.replies import Unreadable
from climbtui.workflow.place import Place
from climbtui.workflow.scope import Scope
from climbtui.workflow.state import Result, Run, event
from climbtui.workflow.steps.action import Action
from climbtui.workflow.steps.grader import Grader

_DUTY = "List each requirement of the task below, and mark it met or unmet by the work, with evidence."
_REPLY = '{"requirements": [{"requirement": "…", "verdict": "met" or "unmet", "evidence": "…"}]}'
_EVIDENCE = 2_000  # characters that the record keeps


class Requirement(Struct, frozen=True):
    requirement: str
    verdict: Literal["met", "unmet"]
    evidence: str


class Marks(Struct, frozen=True):
    requirements: Annotated[list[Requirement], Meta(min_length=1)]  # or none unmet would be a pass


class Goal(Action):
    reads_work = True

    def __init__(self, goal: str | Prompted, step: str, place: Place, scope: Scope) -> None:
        goal = Prompted(prompt=goal) if isinstance(goal, str) else goal
        self._place = place
        self._grader = Grader(
            "goal", scope.model(step, goal.model), scope.prompt(goal.prompt, goal.prompt_file)
        )

    def declared(self) -> list[Event]:
        return [self._event([], 1)]

    def run(self, run: Run) -> Result:
        try:
            marks = self._grader.ask(
                run, self._place.path, _DUTY, _REPLY, Marks, work=run.work()
            ).requirements
        except Unreadable as error:
            marks = [Requirement("the goal check's reply can be read", "unmet", str(error))]
        run.context.emit(self._event(marks, run.round))
        unmet = [mark.requirement for mark in marks if mark.verdict == "unmet"]
        return Result("fail", f"unmet: {one_line('; '.join(unmet), 200)}") if unmet else Result("pass")

    def _event(self, marks: list[Requirement], round_: int) -> Event:
        return event(
            "goal:check",
            self._place.path,
            label=self._place.path[-1],
            round=round_,
            requirements=[msgspec.to_builtins(m) | {"evidence": clip(m.evidence, _EVIDENCE)} for m in marks],
            terms=self._place.terms(graders=[self._grader.term]),
        )
