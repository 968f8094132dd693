"""What a climb and a worker say to each other. Each message is about the run with its ticket."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, field
from queue import SimpleQueue
from typing import Generic, TypeVar

from climbtui.records.events import Event
from climbtui.records.run_id import RunId
from climbtui.runners.contract import Order
from climbtui.workflow.context import Question, Reply

TOPIC = "climbtui"  # Dask's event topic, on which a slot says which worker it is on
POLL = 1.0  # seconds that a worker holds a request for news while it has none
T = TypeVar("T")


@dataclass(frozen=True)
class Sealed(Generic[T]):
    """Dask logs the arguments of a call that fails. This one shows nothing."""

    content: T = field(repr=False)


@dataclass(frozen=True)
class Start:
    ticket: int
    slot: str
    run: RunId
    earlier: Sequence[Event]


@dataclass(frozen=True)
class Stop:
    ticket: int


@dataclass(frozen=True)
class Answer:
    ticket: int
    number: int
    reply: Reply | None


@dataclass(frozen=True)
class Emitted:
    ticket: int
    event: Event


@dataclass(frozen=True)
class Asked:
    ticket: int
    number: int
    question: Question


@dataclass(frozen=True)
class Ended:
    ticket: int
    error: Exception | None


Instruction = Start | Stop | Answer
News = Emitted | Asked | Ended


@dataclass(eq=False)
class Job:
    """A run, between the thread that waits for it and the dispatcher."""

    ticket: int
    order: Order
    inbox: SimpleQueue[News] = field(default_factory=SimpleQueue)  # its last message is an `Ended`
