"""Answers a workflow's own questions: from climb.yaml, from earlier answers, or by asking once."""

from __future__ import annotations

import hashlib
import threading
from collections.abc import Mapping
from concurrent.futures import Future, wait

from climbtui.base.errors import Cancelled
from climbtui.engine.watch import Observer
from climbtui.store.climbs import StoredClimb
from climbtui.store.journal import Replied
from climbtui.workflow.context import Question, Reply


class Questions:
    def __init__(self, climb: StoredClimb, configured: Mapping[str, bool], observer: Observer) -> None:
        self._climb, self._configured, self._observer = climb, configured, observer
        self._replies = {(e.gate, e.question, e.about): e for e in climb.journal() if isinstance(e, Replied)}
        self._one_at_a_time = threading.Lock()
        self.closed = False

    def ask(self, stop: threading.Event, question: Question) -> Reply | None:
        """The person is asked on a thread of its own, so that a run can be stopped while they think."""
        if question.gate in self._configured:
            return Reply(self._configured[question.gate])
        reply: Future[Reply | None] = Future()
        threading.Thread(target=self._ask, args=(question, stop, reply), daemon=True).start()
        while not wait([reply], 0.1).done:
            if stop.is_set():
                raise Cancelled
        return reply.result()

    def _ask(self, question: Question, stop: threading.Event, result: Future[Reply | None]) -> None:
        try:
            with self._one_at_a_time:
                result.set_result(None if stop.is_set() else self._reply(question))
        except Exception as error:
            result.set_exception(error)

    def _reply(self, question: Question) -> Reply | None:
        digest = hashlib.sha256(f"{question.text}\0{question.about}".encode(errors="replace")).hexdigest()
        for about in (None, digest):
            if known := self._replies.get((question.gate, question.question, about)):
                return Reply(known.yes, known.note)
        reply = self._observer.ask_person(question)
        if reply is not None and not self.closed:
            about = None if reply.for_whole_climb else digest
            entry = Replied(question.gate, question.question, about, reply.yes, reply.note)
            self._replies[question.gate, question.question, about] = entry
            self._climb.note(entry)
        return reply
