"""Folds a run's events, live or stored, into its facts and what it shows of protections."""

from __future__ import annotations

import hashlib
from collections.abc import Iterable
from math import fsum
from typing import Literal, NamedTuple

from msgspec import Struct

from climbtui.records import events as ev
from climbtui.records.labels import Protection, commands_in, protections_in

State = Literal["running", "waiting", "pass", "fail", "paused", "error", "cancelled"]


class Facts(Struct, frozen=True):
    passed: bool
    goal_met: bool
    rounds: int
    usd: float
    unknown_cost_calls: int
    duration_ms: float


class Paid(NamedTuple):
    usd: float
    priced_calls: int
    unknown_cost_calls: int

    @classmethod
    def for_all(cls, runs: Iterable[RunSummary]) -> Paid:
        each = [run.paid for run in runs]
        return cls(
            fsum(p.usd for p in each),
            sum(p.priced_calls for p in each),
            sum(p.unknown_cost_calls for p in each),
        )


class Skip(NamedTuple):
    step: tuple[str, ...]
    when: str | None


class CheckCommand(NamedTuple):
    argv: tuple[str, ...]
    cwd: str


class Coverage(NamedTuple):
    """What one run's record shows of its protections."""

    ran: frozenset[Protection]
    held: frozenset[tuple[Protection, ev.Terms]]  # all that it ran, declared or holds in a check's tree
    skips: frozenset[Skip]
    commands: frozenset[CheckCommand]
    stopped_early: bool  # it failed without declaring its protections, so any may have been still to come


class RunSummary:
    def __init__(self, events: Iterable[ev.Event] = ()) -> None:
        self.state: State = "running"
        self.step = ""  # the step that it is on
        self.message = ""  # why it ended as it did
        self.passing = False  # its error may go away by itself
        self.asked: ev.Asked | None = None  # its latest question to a person
        self.cause: str | None = None
        self.score: float | None = None
        self.own_score: float | None = None
        self.output_digest: bytes | None = None  # set once the work is over, even if it is not yet graded
        self.work_status: str | None = None
        self.duration_ms = 0.0
        self.rounds = 1
        self.stand_in = False
        self.usd = self.grading_usd = 0.0
        self.priced_calls = self.unknown_cost_calls = self.unknown_grading_calls = 0
        self._declared = False
        self._goals: dict[tuple[str, ...], bool] = {}
        self._iterations: dict[tuple[str, ...], int] = {}
        self._ran: set[Protection] = set()
        self._held: dict[Protection, ev.Terms] = {}
        self._skips: set[Skip] = set()
        self._commands: set[CheckCommand] = set()
        for event in events:
            self.add(event)

    @property
    def scored(self) -> bool:
        return self.score is not None

    @property
    def cost_known(self) -> bool:
        return self.priced_calls > 0 and not self.unknown_cost_calls

    @property
    def paid(self) -> Paid:
        """Grading too."""
        unknown = self.unknown_cost_calls + self.unknown_grading_calls
        return Paid(self.usd + self.grading_usd, self.priced_calls + bool(self.grading_usd), unknown)

    @property
    def checked(self) -> bool:
        """Whether anything in the run itself judged the work."""
        return bool(self._held) or self.own_score is not None

    def facts(self) -> Facts:
        goal_met = all(self._goals.values())
        passed = self.state == "pass"
        return Facts(passed, goal_met, self.rounds, self.usd, self.unknown_cost_calls, self.duration_ms)

    def coverage(self) -> Coverage:
        return Coverage(
            frozenset(self._ran),
            frozenset(self._held.items()),
            frozenset(() if self._declared else self._skips),  # a skip excuses nothing that is undeclared
            frozenset(self._commands),
            stopped_early=self.work_status != "pass" and not self._declared,
        )

    def add(self, raw: ev.Event) -> None:
        event = ev.typed(raw)
        if self.state == "waiting":
            self.state = "running"
        match event:
            case None:
                pass
            case ev.RunStart():
                self.state, self.score = "running", None
            case ev.Declared():
                self._declared = True
                self._commands.update(CheckCommand(when.argv, when.cwd) for when in event.conditions)
                for declared in filter(None, map(ev.typed, event.events)):
                    self._note_protections(declared, declaring=True)
            case ev.JobStart(label=step) | ev.DagNode(node=step, phase="start"):
                self.step = step
            case ev.DagNode(phase="skip"):
                self._skips.add(Skip((*event.path, event.node), event.terms.when))
            case ev.LimitWait():
                self.state = "waiting" if self.state == "running" else self.state
            case ev.Kickback():
                self.rounds += event.accepted
            case ev.LoopStart():
                self._iterations.pop(event.path, None)
            case ev.LoopIteration():
                self.rounds += event.iteration > self._iterations.get(event.path, event.iteration)
                self._iterations[event.path] = event.iteration
            case ev.Usage():
                self._add_cost(event)
            case ev.OwnScore():
                self.own_score = event.score
            case ev.RunOutput():
                self.work_status, self.cause, self.duration_ms = event.status, event.cause, event.duration_ms
                self.output_digest = hashlib.sha1(event.output.strip().encode(errors="replace")).digest()
            case ev.RunEnd():
                self.state = _END_STATES.get(event.outcome.status, "error")
                self.message, self.score = event.outcome.summary or "", event.score
                self.work_status = self.work_status or event.outcome.status
            case ev.RunError():
                self.state, self.message, self.passing = "error", event.message, event.passing
            case ev.RunCancelled():
                self.state = "cancelled"
            case _:
                if isinstance(event, ev.JobEnd):
                    self.asked = event.asked or self.asked
                if isinstance(event, ev.GoalCheck):
                    met = all(requirement.verdict == "met" for requirement in event.requirements)
                    self._goals[(*event.path, event.label)] = met
                self._note_protections(event, declaring=False)

    def _add_cost(self, call: ev.Usage) -> None:
        usd = call.cost.usd if call.cost and call.cost.kind != "unknown" else None
        self.stand_in |= call.stand_in
        if call.grading:
            self.grading_usd += usd or 0
            self.unknown_grading_calls += usd is None
        elif usd is None:
            self.unknown_cost_calls += 1
        else:
            self.usd += usd
            self.priced_calls += 1

    def _note_protections(self, event: ev.Known, *, declaring: bool) -> None:
        for protection, terms, ran in protections_in(event):
            self._held.setdefault(protection, terms)
            if ran and not declaring:
                self._ran.add(protection)
        if isinstance(event, ev.ConditionResult | ev.LoopCondition):
            self._commands.update(CheckCommand(tuple(a), event.terms.cwd) for a in commands_in(event.result))


_END_STATES: dict[str, State] = {"pass": "pass", "fail": "fail", "exhausted": "fail", "paused": "paused"}
