"""What a workflow is given for one run, and what it gives back."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Literal

from msgspec import Struct

from climbtui.base.processes import Processes
from climbtui.config.models import Price
from climbtui.records.events import Emit, Status


class Question(Struct, frozen=True):
    """A workflow's own yes-or-no question to a person."""

    gate: str  # the step's name
    question: str  # as written, before templates are filled
    text: str  # as the person reads it
    about: str  # the work that the question is about


class Reply(Struct, frozen=True):
    yes: bool
    note: str = ""
    for_whole_climb: bool = False


@dataclass(frozen=True)
class RunContext:
    checkout: Path  # the root of this run's checkout
    folder: Path  # the checkout's copy of the config's folder, where commands start
    scratch: Path  # an empty folder outside the checkout, removed after the run
    task: Mapping[str, Any]  # `task` and the other fields that a run may see
    attempt: int
    processes: Processes  # its `env` is the run's environment
    emit: Emit  # safe from any thread; adds `ts` and `path` if missing, and hides secrets
    ask_person: Callable[[Question], Reply | None]  # blocks; None when nobody can answer
    prices: Mapping[str, Price]
    mapped: Callable[[str], str] = str  # leads a path into the user's repository to the checkout


@dataclass(frozen=True)
class Ending:
    """How the work ended, before any grading."""

    status: Status
    output: str = ""
    summary: str = ""
    cause: Literal["crash", "signal", "timeout"] | None = None
