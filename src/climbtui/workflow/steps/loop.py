"""The `loop` step: its body, then `until`, then its review, until both pass or the rounds run out."""

from __future__ import annotations

from typing import Any

from climbtui.base.text import counted
from climbtui.records.events import Event
from climbtui.workflow.place import Place
from climbtui.workflow.state import Paused, Result, Run, event
from climbtui.workflow.steps.action import Action
from climbtui.workflow.steps.check import Check
from climbtui.workflow.steps.review import Review
from climbtui.workflow.steps.sequence import Steps, job


class Loop(Action):
    def __init__(
        self, body: Steps, until: Check | None, review: Review | None, rounds: int, place: Place
    ) -> None:
        self._body = body
        self._until = until
        self._review = review
        self._max_rounds = rounds
        self._place = place
        self.inner_steps = body.inner_steps
        self.judge = review.judge if review else None
        self.reads_work = review is not None

    def declared(self) -> list[Event]:
        until = self._until.declared() if self._until else []
        return [*until, *self._review.declared(), self._reviewed({})] if self._review else until

    def run(self, run: Run) -> Result:
        run.emit("loop:start", self._place.path, max=self._max_rounds)
        try:
            result = self._rounds(run)
        except Paused as pause:
            result = Result("paused", str(pause))
        run.emit("loop:end", self._place.path, outcome=result.outcome)
        return Result(result.status, result.summary, result.cause)

    def _rounds(self, run: Run) -> Result:
        for iteration in range(1, self._max_rounds + 1):
            run.round += iteration > 1
            run.emit("loop:iteration", self._place.path, iteration=iteration)
            if not (result := self._body.run(run)).passed:
                return result
            if self._until:
                result = self._until.run(run)
            if result.passed and self._review:
                result = job(run, self._place.path, self._review.run)
                run.context.emit(self._reviewed(result.outcome))
                may_go_on = result.status == "fail" and iteration < self._max_rounds
                if may_go_on and (objection := self._review.objection(run, result)):
                    return Result("fail", f"{objection}: {result.summary}")
            if result.status != "fail":
                return result
            run.sent_back[self._place.path] = result.findings
        return Result("exhausted", f"not passed in {counted(self._max_rounds, 'round')}: {result.summary}")

    def _reviewed(self, outcome: dict[str, Any]) -> Event:
        return event("loop:review", self._place.path, outcome=outcome, terms=self._place.terms())
