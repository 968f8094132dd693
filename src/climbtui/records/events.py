"""The events that climbtui reads from a record. Other kinds and fields are kept, and ignored."""

from __future__ import annotations

import time
from collections.abc import Callable
from typing import Annotated, Any, Literal

import msgspec
from msgspec import Meta, Struct, field

Event = dict[str, Any]
Emit = Callable[[Event], None]
Status = Literal["pass", "fail", "exhausted", "paused", "aborted"]
Score = Annotated[float, Meta(ge=0, le=1)]

FORMAT = 1
LINE_LIMIT = 8_000_000  # bytes in one event


class Terms(Struct, frozen=True, omit_defaults=True):
    """The terms on which a protection runs."""

    optional: bool = False
    when: str | None = None  # "" for always; None when the record does not say
    cwd: str = "."  # from the folder in which the run starts
    env: str = ""
    settings: str = ""  # the settings that its command is filled with
    pass_mark: int = 0  # reviewers who must pass
    unanimous: bool = False  # the pass mark is "all", however many there are
    may_object: int = 0  # reviewers who can be outvoted
    after: tuple[str, ...] = ()  # the steps that do work before it runs
    before: tuple[str, ...] = ()  # and those that do work later
    graders: tuple[tuple[str, str], ...] = ()  # each seat, and a digest of its prompt and model


class CommandLine(Struct, frozen=True):
    command: str
    args: list[str] = []
    filled: list[str] | None = None  # the arguments once templates are filled, where they differ


class Requires(Struct, frozen=True):
    """A check's tree. One with no command and no branch is a part that runs no command."""

    command: str | None = None
    args: list[str] = []
    all: list[Requires] | None = None
    any: list[Requires] | None = None
    not_: Requires | None = field(default=None, name="not")
    quorum: int | None = None
    of: list[Requires] = []


class CheckResult(Struct, frozen=True):
    met: bool | None = None
    command: CommandLine | None = None
    commands: list[CommandLine] = []
    requires: Requires | None = None


class WhenCommand(Struct, frozen=True):
    """A command that decides whether a protection runs."""

    argv: tuple[str, ...]
    cwd: str = "."


class Outcome(Struct, frozen=True):
    status: str = ""
    summary: str | None = None
    data: Any = None


class Asked(Struct, frozen=True, rename="camel"):
    gate_id: str = ""
    question: str = ""


class Requirement(Struct, frozen=True):
    verdict: str


class Cost(Struct, frozen=True):
    kind: str = "reported"
    usd: Annotated[float, Meta(ge=0)] | None = None


class Known(Struct, frozen=True, kw_only=True, rename="camel", tag_field="kind"):
    path: tuple[str, ...] = ()
    terms: Terms = Terms()


class JobStart(Known, frozen=True, tag="job:start"):
    label: str = ""


class JobEnd(Known, frozen=True, tag="job:end"):
    label: str = ""
    outcome: Outcome = Outcome()
    asked: Asked | None = None


class DagStart(Known, frozen=True, tag="dag:start"):
    judged: list[str] = []


class DagNode(Known, frozen=True, tag="dag:node"):
    node: str
    phase: str = ""


class Kickback(Known, frozen=True, tag="dag:kickback"):
    accepted: bool = False


class LoopStart(Known, frozen=True, tag="loop:start"):
    pass


class LoopIteration(Known, frozen=True, tag="loop:iteration"):
    iteration: int


class LoopCondition(Known, frozen=True, tag="loop:condition"):
    which: str
    result: CheckResult = CheckResult()


class LoopReview(Known, frozen=True, tag="loop:review"):
    pass


class ConditionResult(Known, frozen=True, tag="condition:result"):
    label: str
    result: CheckResult = CheckResult()


class GoalCheck(Known, frozen=True, tag="goal:check"):
    label: str = ""
    requirements: list[Requirement] = []


class Usage(Known, frozen=True, tag="engine:usage"):
    cost: Cost | None = None
    stand_in: bool = False  # a scripted model answered
    grading: bool = False  # a grader's call: it counts toward the budget, not the comparison


class LimitWait(Known, frozen=True, tag="limit:wait"):
    wait_ms: float = 0


class OwnScore(Known, frozen=True, tag="run:score"):
    score: Score


class RunStart(Known, frozen=True, tag="run:start"):
    pass


class Declared(Known, frozen=True, tag="run:declare"):
    """The events that the workflow's protections would write if each of them ran."""

    events: list[Event]
    conditions: list[WhenCommand] = []


class RunOutput(Known, frozen=True, tag="run:output"):
    """How the work itself ended, before any grading."""

    status: Status
    summary: str = ""
    cause: Literal["crash", "signal", "timeout"] | None = None
    output: str = ""
    duration_ms: float = 0


class RunEnd(Known, frozen=True, tag="run:end"):
    outcome: Outcome
    score: Score | None = None


class RunError(Known, frozen=True, tag="run:error"):
    """The run could not be made or graded."""

    message: str
    passing: bool = False


class RunCancelled(Known, frozen=True, tag="run:cancel"):
    pass


_KNOWN = {kind.__struct_config__.tag: kind for kind in Known.__subclasses__()}

# Only climbtui may write these, or a program could declare protections that it never runs.
RESERVED = {"run:start", "run:declare", "run:output", "run:files", "run:end", "run:error", "run:cancel"}


def typed(event: Event) -> Known | None:
    """The event as its struct, or None for another kind. Raises msgspec.ValidationError."""
    kind = _KNOWN.get(event["kind"])
    return None if kind is None else msgspec.convert(event, kind)


def stamped(event: Event) -> Event:
    return {"kind": event["kind"], "ts": time.time_ns() // 1_000_000, "path": [], **event}
