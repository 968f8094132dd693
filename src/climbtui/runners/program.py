"""Runs a user's own program, and takes the events that it appends into the record."""

from __future__ import annotations

import signal
from collections.abc import Sequence
from pathlib import Path
from typing import get_args

from climbtui.base.errors import COULD_NOT_RUN, PAUSED, CannotRun
from climbtui.base.files import MEGABYTE
from climbtui.base.text import last_words
from climbtui.records.events import RESERVED, Event, Status
from climbtui.records.lines import decode_line
from climbtui.workflow.context import Ending, RunContext

EVENTS_LIMIT = 50 * MEGABYTE
_NOT_PASSED: dict[str | None, Status] = {status: status for status in get_args(Status) if status != "pass"}


def run_program(argv: Sequence[str], context: RunContext) -> Ending:
    events = _Events(context.scratch / "events.jsonl", context)
    try:
        done = context.processes.run(
            argv, context.folder, env={"CLIMB_EVENTS": str(events.path)}, on_tick=events.take
        )
    finally:
        events.take(last=True)  # the costs of a run that was cut short count too
    if events.broken:
        raise CannotRun(f"CLIMB_EVENTS {events.broken}. It may have been a cost or a check")
    said = last_words(done.stderr)
    if done.status == COULD_NOT_RUN:
        raise CannotRun(f"the program could not run (exit {COULD_NOT_RUN}){said}", passing=True)
    if done.status == PAUSED:
        return Ending("paused", done.stdout, f"the program paused (exit {PAUSED}){said}")
    if done.status < 0:
        return Ending("fail", done.stdout, f"killed: {signal.strsignal(-done.status)}{said}", "signal")
    if events.own_status in _NOT_PASSED:
        return Ending(
            _NOT_PASSED[events.own_status], done.stdout, f"its own record ends `{events.own_status}`"
        )
    if done.status:
        return Ending("fail", done.stdout, f"exit {done.status}{said}", None if events.missed else "crash")
    return Ending("pass", done.stdout)


class _Events:
    def __init__(self, path: Path, context: RunContext) -> None:
        self.path, self._context = path, context
        self.broken = ""
        self.missed = False  # a check or a review failed, which explains a failing exit
        self.own_status: str | None = None  # a runtime that keeps whole records ends them itself
        self._offset = self._lines = 0
        path.touch()

    def take(self, *, last: bool = False) -> None:
        size = self.path.stat().st_size if self.path.is_file() else -1
        if size > EVENTS_LIMIT:
            raise CannotRun(f"CLIMB_EVENTS is over the limit of {EVENTS_LIMIT // MEGABYTE} MB. Record less")
        if size < self._offset:
            self.broken = "was removed or overwritten, and a line is lost; append to it"
        if size <= self._offset:
            return
        with self.path.open("rb") as file:
            file.seek(self._offset)
            *lines, rest = file.read(size - self._offset).split(b"\n")
        self._offset = size - (0 if last else len(rest))
        for line in lines:
            self._lines += 1
            if problem := self._take_line(line):
                self.broken = self.broken or f"line {self._lines} is not an event: {problem}"
        if last:
            self._take_line(rest)  # a kill may have torn it

    def _take_line(self, line: bytes) -> str | None:
        try:
            if line.strip():
                self._record(decode_line(line))
        except ValueError as error:
            return str(error)
        return None

    def _record(self, event: Event) -> None:
        if event["kind"] == "run:end":
            self.own_status = event["outcome"].get("status")
        if event["kind"] in RESERVED:
            return
        if event["kind"] == "engine:usage":
            from climbtui.workflow.calls.prices import priced

            event.pop("grading", None)
            event = priced(event, self._context.prices)
        result, outcome = event.get("result"), event.get("outcome")
        self.missed |= isinstance(result, dict) and result.get("met") is False
        self.missed |= isinstance(outcome, dict) and outcome.get("status") in ("fail", "exhausted")
        self._context.emit(event)
