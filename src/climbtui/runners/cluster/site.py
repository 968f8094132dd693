"""One climb's place on one worker: its repository, its checkouts and its runs under way."""

from __future__ import annotations

import itertools
import threading
from collections import deque
from collections.abc import Callable, Container, Mapping
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, suppress
from dataclasses import dataclass, field
from functools import partial
from queue import Empty, SimpleQueue

from climbtui.base.errors import Cancelled, CannotRun
from climbtui.base.secrets import Secrets
from climbtui.records.events import Event
from climbtui.repo.area import sweep_areas, temporary_area
from climbtui.runners.cluster.messages import Answer, Asked, Emitted, Ended, Instruction, News, Start, Stop
from climbtui.runners.cluster.parcel import unpack
from climbtui.runners.contract import Order
from climbtui.runners.local import local_runner
from climbtui.workflow.context import Question, Reply


@dataclass
class _UnderWay:
    slot: str
    stop: threading.Event = field(default_factory=threading.Event)
    replies: dict[int, SimpleQueue[Reply | None]] = field(default_factory=dict)


class Site:
    def __init__(self, parcel: bytes, variables: Mapping[str, str], wake: Callable[[], object]) -> None:
        """`wake` is called, from any thread, for news that should not wait."""
        self._wake, self._secrets = wake, Secrets(variables)
        self._news: deque[News] = deque()
        self._under_way: dict[int, _UnderWay] = {}
        self._questions = itertools.count()
        sweep_areas()
        with ExitStack() as stack:
            materials = unpack(parcel, stack.enter_context(temporary_area()), variables)
            self._runner = stack.enter_context(local_runner(materials))
            # The slots bound the runs, not this pool.
            self._threads = stack.enter_context(ThreadPoolExecutor(1 << 16, "climbtui-run"))
            self._stack = stack.pop_all()

    def follow(self, instruction: Instruction) -> None:
        run = self._under_way.get(instruction.ticket)
        match instruction:
            case Start():
                self._under_way[instruction.ticket] = run = _UnderWay(instruction.slot)
                self._threads.submit(self._run, instruction, run)
            case Stop() if run:
                run.stop.set()
            case Answer() if run:
                run.replies[instruction.number].put(instruction.reply)

    def take_news(self) -> list[News]:
        return [self._news.popleft() for _ in range(len(self._news))]

    def stop_runs(self, but_in: Container[str] = ()) -> None:
        """Stop the runs whose slot is not one of these."""
        for run in list(self._under_way.values()):
            if run.slot not in but_in:
                run.stop.set()

    def close(self) -> None:
        self.stop_runs()
        self._stack.close()

    def _run(self, start: Start, run: _UnderWay) -> None:
        emit, ask = partial(self._emit, start.ticket), partial(self._ask, start.ticket, run)
        error: Exception | None = None
        try:
            self._runner.run(Order(start.run, emit, ask, run.stop, start.earlier))
        except (Cancelled, CannotRun) as raised:
            error = raised
        except Exception as raised:
            error = CannotRun(self._secrets.hide(f"climbtui failed on a worker: {raised!r}"))
        del self._under_way[start.ticket]
        self._news.append(Ended(start.ticket, error))
        self._wake()

    def _emit(self, ticket: int, event: Event) -> None:
        self._news.append(Emitted(ticket, event))

    def _ask(self, ticket: int, run: _UnderWay, question: Question) -> Reply | None:
        number = next(self._questions)
        run.replies[number] = SimpleQueue()
        self._news.append(Asked(ticket, number, question))
        self._wake()
        while not run.stop.is_set():
            with suppress(Empty):
                return run.replies[number].get(timeout=0.1)
        raise Cancelled
