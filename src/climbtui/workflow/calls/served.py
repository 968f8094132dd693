"""Gets one answer from a model's server, and keeps the server's troubles from counting against the run."""

from __future__ import annotations

import re
import time
from collections.abc import Sequence
from concurrent.futures import Future, wait
from typing import Any, TypeVar

from climbtui.base.errors import CannotRun, TimedOut
from climbtui.base.text import one_line
from climbtui.config.models import Model
from climbtui.workflow.calls import clients, wire
from climbtui.workflow.calls.call import TICK, Caller, Message
from climbtui.workflow.calls.endpoints import Server, locate
from climbtui.workflow.calls.limits import gate_for, lasting

T = TypeVar("T")

PAUSES = (0.5, 2.0)  # seconds before each further try after a server's fault

_IMPORT_SECONDS = 300.0
_OUT_OF_CREDIT = re.compile(rb"insufficient_quota|billing_error|credit balance")

_slowest: dict[tuple[Server, str], float] = {}  # the longest that each model has taken to answer
_take_no_schema: set[tuple[Server, str]] = set()


class _Fault(Exception):
    """The server failed in a way that another try may get past."""


def ask_server(
    model: Model, messages: Sequence[Message], json_schema: dict[str, Any] | None, caller: Caller
) -> str:
    server, name = locate(model, caller.context.processes.env)
    return _Question(server, name, model, messages, json_schema, caller).answer()


class _Question:
    def __init__(
        self,
        server: Server,
        name: str,
        model: Model,
        messages: Sequence[Message],
        json_schema: dict[str, Any] | None,
        caller: Caller,
    ) -> None:
        self.server, self.name, self.timeout, self.caller = server, name, model.timeout, caller
        self.processes = caller.context.processes
        self.path, self.body = wire.request(server, name, model, messages)
        self.id = server, name
        self.title = f"{name} at {server.url}"
        self.gate = gate_for(self.id, name)
        can_hold = server.api == "openai" and self.id not in _take_no_schema
        self.format = wire.held_to(json_schema) if json_schema and can_hold else {}
        self.format_refused = False

    def answer(self) -> str:
        with self.processes.clock_held():
            self._result(clients.prepare(self.server), _IMPORT_SECONDS)
        pauses = list(PAUSES)
        while True:
            try:
                if (text := self._try()) is not None:
                    return text
            except _Fault as fault:
                if not pauses:
                    raise CannotRun(f"{self.title} {fault}", passing=True) from None
                self.caller.warn(f"{self.title} {fault}. Trying again")
                with self.processes.clock_held():
                    self.caller.sleep(pauses.pop(0))

    def _try(self) -> str | None:
        """One request. None if it is to be made again."""
        entered = self.gate.enter(self.caller)
        response = self._send()
        if response.status != 200:
            self._enter_in_ledger(failed=True, refused=response.status < 500 or response.status == 529)
            self._handle_refusal(response, entered)
            return None
        answer = wire.read_answer(self.server, response.body)
        if answer is None:
            self._enter_in_ledger(failed=True)
            raise _Fault(f"sent no whole answer: {self._said(response)}")
        self.gate.let_through()
        _slowest[self.id] = max(_slowest.get(self.id, 0), time.monotonic() - entered)
        if self.format_refused:
            _take_no_schema.add(self.id)
        self._enter_in_ledger(tokens=answer.tokens, usd=answer.usd, cut=answer.cut)
        if answer.cut:
            self.caller.warn(f"{self.name}'s reply was cut at its limit on tokens")
        elif not answer.text.strip():
            self.caller.warn(f"{self.name}'s reply was empty")
        return answer.text

    def _send(self) -> clients.Response:
        began, sent = time.monotonic(), True
        try:
            try:
                return self._result(
                    clients.post(self.server, self.path, self.format | self.body), self.timeout
                )
            except clients.NoResponse as error:
                sent = error.sent
                raise _Fault(f"{'broke off its answer' if sent else 'cannot be reached'}: {error}") from None
            except TimedOut:
                # A run that ran out of time in a call of usual length was slow. Otherwise the server was.
                if (silent := time.monotonic() - began) <= _slowest.get(self.id, 0):
                    raise
                raise self._hung(silent) from None
        except BaseException:
            self._enter_in_ledger(failed=True, refused=not sent)
            raise

    def _result(self, future: Future[T], seconds: float) -> T:
        deadline = time.monotonic() + seconds
        try:
            while not wait([future], TICK).done:
                self.processes.check()
                if time.monotonic() > deadline:
                    raise self._hung(seconds)
            return future.result()
        finally:
            future.cancel()

    def _handle_refusal(self, response: clients.Response, entered: float) -> None:
        """Raises, unless the request should be made again."""
        status = response.status
        cause = f"HTTP {status}, {self._said(response)}"
        retry_after = wire.retry_after(response.headers)
        if status == 402 or (status < 500 and _OUT_OF_CREDIT.search(response.body)):
            raise lasting(self.name, cause)
        if status in (429, 529) or (status == 503 and retry_after is not None):
            self.gate.close(entered, retry_after, cause)
        elif status >= 500 or status in (408, 409):
            raise _Fault(f"failed: {cause}")
        elif status in (400, 422) and self.format:
            self.format, self.format_refused = {}, True
        else:
            raise CannotRun(f"{self.title} refused the call: {cause}. {self._advice(status)}")

    def _advice(self, status: int) -> str:
        if status in (401, 403):
            key_env = self.server.key_env
            return f"Check {key_env}" if key_env else "No key was sent: name its variable in `key_env`"
        if status == 404 or status < 400:
            return "Check the model's name and `base_url`"
        return "Check the model's name and settings, and the prompt's length"

    def _said(self, response: clients.Response) -> str:
        said = wire.complaint(response.body)
        if len(self.server.key) >= 8:
            said = said.replace(self.server.key, f"[secret {self.server.key_env}]")
        return one_line(said, 300).rstrip(".") or "an empty body"

    def _hung(self, seconds: float) -> CannotRun:
        message = f"{self.title} gave no answer in {seconds:.3g} s. Check the server, or raise `timeout`"
        return CannotRun(message, passing=True)

    def _enter_in_ledger(self, **details: Any) -> None:
        self.caller.spent(self.name, baseUrl=None if self.server.makers_own else self.server.url, **details)
