"""The judge of a failed review. It can end the rounds early, and can never turn a failure into a pass."""

from __future__ import annotations

from msgspec import Struct

from climbtui.config.workflow import Prompted
from climbtui.records.events import Event
from climbtui.workflow.calls.replies import Unreadable
from climbtui.workflow.place import Place
from climbtui.workflow.scope import Scope
from climbtui.workflow.state import Run, event
from climbtui.workflow.steps.grader import Grader

_DUTY = "Judge whether another round is worth it. The work below failed its review, with these findings."
_REPLY = '{"again": true or false, "reason": "one sentence"}'


class Decision(Struct, frozen=True):
    again: bool
    reason: str = ""


class Judge:
    def __init__(self, judge: str | Prompted, step: str, place: Place, scope: Scope) -> None:
        judge = Prompted(prompt=judge) if isinstance(judge, str) else judge
        self._place = place
        self._grader = Grader(
            "judge", scope.model(step, judge.model), scope.prompt(judge.prompt, judge.prompt_file)
        )

    def declared(self) -> Event:
        *parent, step = self._place.path
        terms = self._place.terms(graders=[self._grader.term])
        return event("dag:start", tuple(parent), nodes=[step], judged=[step], terms=terms)

    def objection(self, run: Run, findings: str) -> str | None:
        """Why there should be no further round, if there should not."""
        path = self._place.path
        try:
            decision = self._grader.ask(
                run, path, _DUTY, _REPLY, Decision, work=run.work(), findings=findings
            )
        except Unreadable as error:
            decision = Decision(False, f"its reply could not be read: {error}")
        run.note(
            "decision of judge", path, f"{'Again' if decision.again else 'Stop'}. {decision.reason}".strip()
        )
        return (
            None
            if decision.again
            else f"the judge stopped the rounds ({decision.reason or 'no reason given'})"
        )
