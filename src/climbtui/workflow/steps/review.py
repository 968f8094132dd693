"""The `review` step, and a loop's review: a panel of one or more seats, each a model or a person."""

from __future__ import annotations

from typing import Any, NamedTuple

from msgspec import Struct

from climbtui.base.text import clip, one_line
from climbtui.config import workflow as keys
from climbtui.records.events import Event
from climbtui.workflow.calls.replies import Unreadable
from climbtui.workflow.place import Place
from climbtui.workflow.scope import Scope
from climbtui.workflow.state import RECORDED, Result, Run, event
from climbtui.workflow.steps.action import Action
from climbtui.workflow.steps.approval import Approval
from climbtui.workflow.steps.grader import Grader
from climbtui.workflow.steps.judge import Judge

DEFAULT_ROUNDS = 3

_DUTY = "Review the work below, which was done for the task below."
_REPLY = '{"met": true if the work passes or else false, "findings": ["each thing that must change"]}'


class Verdict(Struct, frozen=True):
    met: bool
    findings: list[str] = []


class Vote(NamedTuple):
    seat: str
    met: bool = False
    findings: str = ""
    error: str = ""  # why the reply could not be read

    def recorded(self) -> dict[str, Any]:
        result = {"kind": "engine-error" if self.error else "verdict", "name": self.seat, "met": self.met}
        return result | ({"findings": clip(said, RECORDED)} if (said := self.error or self.findings) else {})


class Review(Action):
    reads_work = True

    def __init__(self, review: str | keys.Review, step: str, place: Place, scope: Scope) -> None:
        review = keys.Review(prompt=review) if isinstance(review, str) else review
        self._place = place
        self._seats: dict[str, Grader | Approval] = {}
        shared = scope.prompt(review.prompt, review.prompt_file)
        for name, seat in review.seats().items():
            own = None if seat is review else scope.prompt(seat.prompt, seat.prompt_file)
            if seat.person is not None:
                self._seats[str(name)] = Approval(scope.template(seat.person), place)
            elif prompt := own or shared:
                self._seats[str(name)] = Grader(
                    str(name), scope.model(step, seat.model, review.model), prompt
                )
            else:
                raise scope.wrong_at(
                    seat, "say what to look for: give a `prompt`, `prompt_file` or `person`."
                )
        self._pass_mark = review.pass_mark or len(self._seats)
        self._terms = place.terms(graders=[s.term for s in self._seats.values() if isinstance(s, Grader)])
        self._terms["unanimous"] = review.pass_mark is None
        self.send_back = review.send_back
        self.max_rounds = review.max or DEFAULT_ROUNDS
        self.judge = None if review.judge is None else Judge(review.judge, step, place, scope)

    def declared(self) -> list[Event]:
        ending = self._ending([Vote(seat) for seat in self._seats])
        asked = [e for seat in self._seats.values() if isinstance(seat, Approval) for e in seat.declared()]
        return [event("job:end", self._place.path, label=self._place.path[-1], **ending), *asked]

    def run(self, run: Run) -> Result:
        votes: list[Vote] = []
        work = run.work()
        for name, seat in self._seats.items():
            if isinstance(seat, Grader):
                votes.append(self._model_vote(seat, run, work))
                continue
            answer = seat.run(run)
            run.emit(
                "job:end",
                self._place.path,
                label=self._place.path[-1],
                outcome=answer.outcome,
                **answer.ending,
            )
            if answer.status == "paused":
                return Result("paused", answer.summary)
            votes.append(Vote(name, answer.passed, answer.findings))
        return self._result(votes, run)

    def _model_vote(self, grader: Grader, run: Run, work: str) -> Vote:
        try:
            verdict = grader.ask(run, self._place.path, _DUTY, _REPLY, Verdict, work=work)
        except Unreadable as error:
            return Vote(grader.seat, error=f"the reply could not be read: {error}")
        return Vote(
            grader.seat, verdict.met, "\n".join(verdict.findings) or ("" if verdict.met else "Not passed.")
        )

    def _result(self, votes: list[Vote], run: Run) -> Result:
        against = [vote for vote in votes if not vote.met]
        passed = len(votes) - len(against)
        summary = f"{passed} of {len(votes)} passed, {self._pass_mark} needed"
        if passed >= self._pass_mark:
            return Result("pass", summary, ending=self._ending(votes))
        said = "\n\n".join(f"{vote.seat}: {vote.error or vote.findings}" for vote in against)
        run.note("findings", self._place.path, said)
        findings = "\n\n".join(f"{vote.seat}: {vote.findings}" for vote in against if not vote.error)
        return Result(
            "fail", f"{summary}. {one_line(said, 200)}", findings=findings, ending=self._ending(votes)
        )

    def _ending(self, votes: list[Vote]) -> Event:
        results = [vote.recorded() for vote in votes]
        data = {"results": results, "passed": sum(vote.met for vote in votes), "required": self._pass_mark}
        return {"outcome": {"data": data}, "terms": self._terms}

    def objection(self, run: Run, failure: Result) -> str | None:
        """Why this failure should lead to no further round, if it should not."""
        if not failure.findings:
            return "there are no findings to act on"
        return self.judge.objection(run, failure.findings) if self.judge else None
