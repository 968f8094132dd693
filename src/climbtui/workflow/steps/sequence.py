"""Steps in order: each one's `when`, the first required failure, and reviews that send work back."""

from __future__ import annotations

import time
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace

from climbtui.base.text import counted
from climbtui.workflow.place import Place, ended
from climbtui.workflow.state import Paused, Result, Run, StepPath
from climbtui.workflow.steps.action import Action
from climbtui.workflow.steps.check import Condition, Tried
from climbtui.workflow.steps.review import Review


def job(run: Run, path: StepPath, work: Callable[[Run], Result]) -> Result:
    """Do `work` between a `job:start` and a `job:end`."""
    run.context.processes.check()
    run.emit("job:start", path, label=path[-1])
    started = time.monotonic()
    try:
        result = work(run)
    except Paused as pause:
        result = Result("paused", str(pause))
    ending = result.ending | {"outcome": result.outcome | result.ending.get("outcome", {})}
    run.emit("job:end", path, label=path[-1], durationMs=round((time.monotonic() - started) * 1000), **ending)
    return result


@dataclass(frozen=True)
class Step:
    place: Place
    action: Action
    when: Condition | None
    optional: bool  # by its own key, where `place` says whether it or anything round it is

    @property
    def name(self) -> str:
        return self.place.path[-1]

    def run(self, run: Run) -> Result:
        parent = self.place.path[:-1]
        # A review that sent the work back must see it again, whatever its `when` says by then.
        if self.when and self.place.path not in run.sent_back:
            tried: Tried = []
            try:
                wanted = self.when.holds(self.place, run, tried)
            except Paused as pause:
                return Result("paused", str(pause))
            if not wanted:
                reason = "; ".join(ended(*attempt) for attempt in tried)
                run.emit(
                    "dag:node", parent, node=self.name, phase="skip", reason=reason, terms=self.place.terms()
                )
                return Result("pass")
        run.emit("dag:node", parent, node=self.name, phase="start")
        result = job(run, self.place.path, self.action.run)
        run.emit("dag:node", parent, node=self.name, phase="done", outcome=result.outcome)
        return result


class Steps(Action):
    """A workflow, nested or not, or a loop's body."""

    def __init__(self, steps: list[Step], path: StepPath) -> None:
        self.inner_steps = steps
        self._path = path

    def run(self, run: Run) -> Result:
        names = [step.name for step in self.inner_steps]
        judged = [step.name for step in self.inner_steps if step.action.judge]
        run.emit("dag:start", self._path, nodes=names, judged=judged)
        rounds: Counter[str] = Counter()
        index = 0
        while index < len(names):
            step = self.inner_steps[index]
            result = step.run(run)
            run.sent_back.pop(step.place.path, None)
            if result.status == "fail" and isinstance(step.action, Review) and step.action.send_back:
                rounds[step.name] += 1
                refusal = self._send_back(run, step, step.action, result, rounds[step.name])
                if refusal is None:
                    index = names.index(step.action.send_back)
                    continue
                result = refusal
            if result.status == "paused" or not (result.passed or step.optional):
                return Result(result.status, f"{step.name}: {result.summary}", result.cause)
            index += 1
        return Result("pass")

    def _send_back(self, run: Run, step: Step, review: Review, failure: Result, rounds: int) -> Result | None:
        """Start another round, or give the failure that stands."""
        used_up = rounds >= review.max_rounds
        objection = f"not passed in {counted(rounds, 'round')}" if used_up else review.objection(run, failure)
        route = {"from": step.name, "to": str(review.send_back)}
        run.emit(
            "dag:kickback", self._path, **route, reason=objection or failure.summary, accepted=not objection
        )
        if objection:
            return replace(
                failure, status="exhausted" if used_up else "fail", summary=f"{objection}: {failure.summary}"
            )
        run.sent_back[step.place.path] = failure.findings
        run.round += 1
        return None


def every_step(steps: Sequence[Step]) -> Iterator[Step]:
    """In the order in which they end: a loop or a workflow after the steps inside it."""
    for step in steps:
        yield from every_step(step.action.inner_steps)
        yield step
