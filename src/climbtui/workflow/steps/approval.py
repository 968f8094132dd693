"""A yes-or-no question to a person: an `approval` step, or a reviewer's seat."""

from __future__ import annotations

import hashlib

from climbtui.base.text import one_line
from climbtui.records.events import Event
from climbtui.workflow.context import Question
from climbtui.workflow.place import Place
from climbtui.workflow.state import Result, Run, event
from climbtui.workflow.steps.action import Action
from climbtui.workflow.templates import Template


class Approval(Action):
    reads_work = True

    def __init__(self, question: Template, place: Place) -> None:
        self._question = question
        self._place = place

    def declared(self) -> list[Event]:
        return [event("job:end", self._place.path, label=self._place.path[-1], **self._ending(""))]

    def run(self, run: Run) -> Result:
        text, about = self._question.fill(run.values()), run.work()
        run.note("question", self._place.path, text)
        with run.context.processes.clock_held():
            reply = run.context.ask_person(
                Question(self._place.path[-1], str(self._question.source), text, about)
            )
        ending = self._ending(hashlib.sha256(f"{text}\0{about}".encode(errors="replace")).hexdigest()[:16])
        if reply is None:
            return Result("paused", f"a person must answer: {one_line(text, 200)}", ending=ending)
        if reply.yes:
            return Result("pass", reply.note, ending=ending)
        said = f"a person said no: {reply.note}" if reply.note else "a person said no"
        return Result("fail", said, findings=reply.note or f"A person answered no to: {text}", ending=ending)

    def _ending(self, request: str) -> Event:
        asked = {"requestId": request, "gateId": self._place.path[-1], "question": str(self._question.source)}
        return {"asked": asked, "terms": self._place.terms([self._question])}
