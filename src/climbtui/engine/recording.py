"""Makes one try of a run, writing each event to its record before anything counts it."""

from __future__ import annotations

import threading
from collections.abc import Callable
from pathlib import Path

from climbtui.base.errors import Cancelled, CannotRun
from climbtui.records.events import Event, stamped
from climbtui.records.lines import encode_line, read_record
from climbtui.runners.contract import Order, Runner
from climbtui.store.state import Try
from climbtui.workflow.context import Question, Reply

RETRY_DELAYS = (0.5, 2.0)  # seconds before each further try of a run that could not run


def record_try(
    runner: Runner,
    attempt: Try,
    path: Path,
    stop: threading.Event,
    ask_person: Callable[[Question], Reply | None],
) -> None:
    """A try that already has a record is only graded. Raises OSError if the record cannot be written."""
    earlier = _mended(path) if path.exists() else []
    lock = threading.Lock()
    failures: list[OSError] = []

    with path.open("ab", buffering=0) as file:

        def emit(event: Event) -> None:
            with lock:
                if failures:  # a line may be torn, and must stay the last
                    raise failures[0]
                if file.closed:  # a call that was abandoned has come back
                    return
                try:
                    line = memoryview(encode_line(event))
                    while line:
                        line = line[file.write(line) :]
                except OSError as error:
                    failures.append(error)
                    raise
                attempt.summary.add(event)

        try:
            runner.run(Order(attempt.run, emit, ask_person, stop, earlier))
        except Cancelled:
            emit(stamped({"kind": "run:cancel"}))
        except CannotRun as error:
            emit(stamped({"kind": "run:error", "message": str(error), "passing": error.passing}))


def needs_only_grading(attempt: Try, path: Path) -> bool:
    """Whether the try's work is done and stored whole, so that it need not be paid for again."""
    if attempt.summary.output_digest is None or attempt.summary.work_status in ("paused", "aborted"):
        return False
    files = [event for event in read_record(path).events if event["kind"] == "run:files"]
    return bool(files) and files[-1].get("complete") is True


def _mended(path: Path) -> list[Event]:
    """The record's events, once a torn last line is cut off so that more can follow."""
    with path.open("r+b") as file:
        data = file.read()
        if not data.endswith(b"\n"):
            whole = len(read_record(path).events) > data.count(b"\n")
            file.write(b"\n") if whole else file.truncate(data.rfind(b"\n") + 1)
    return read_record(path).events
