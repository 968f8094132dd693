"""What a keep rule is given and what it answers.

Tasks are numbered from 0: the tuning tasks, then the held-out ones. A rule is a pure function of its
settings and of the pairs added so far, so replaying stored runs gives the same verdict.
"""

from __future__ import annotations

from typing import Literal, NamedTuple, Protocol

from msgspec import Struct

Stage = Literal["tuning", "held_out"]
Label = Literal["IMPROVEMENT", "NOISE", "REGRESSION"]


class PairId(NamedTuple):
    task: int
    attempt: int  # 1, 2, … for that task


class Measure(NamedTuple):
    """What a rule reads of one run."""

    score: float
    passed: bool
    rounds: int
    usd: float | None  # None if any call lacks a figure, or the run recorded no call


class RuleSettings(Struct, frozen=True):
    name: Literal["evidence", "means"]
    tuning: int
    held_out: int  # 0 when the climb has no held-out set
    seed: int
    runs: int | None = None  # per task and version
    min_gain: float = 0.2
    max_loss: float | None = None
    cap_factor: int = 1  # doubled each time an inconclusive climb is resumed
    risk_share: float = 1.0  # this climb's share of the 5% chance of keeping a useless change

    @property
    def tuning_tasks(self) -> range:
        return range(self.tuning)

    @property
    def held_out_tasks(self) -> range:
        return range(self.tuning, self.tuning + self.held_out)


class Decision(Struct, frozen=True):
    verdict: Literal["keep", "discard", "inconclusive"]
    reason: str  # a sentence with the numbers that decided it
    stage: Stage  # where it was decided
    needs_person: tuple[str, ...] = ()


class Difference(Struct, frozen=True):
    """Candidate less baseline, in the mean of the tasks' mean scores, with a 95% interval."""

    mean: float
    low: float
    high: float
    label: Label


class Standing(Struct, frozen=True):
    """Where the evidence stands."""

    stage: Stage
    lean: float  # from -1, discard, to 1, this stage won
    tuning: Difference | None  # None until the set has a judged pair
    held_out: Difference | None


class Rule(Protocol):
    @property
    def decision(self) -> Decision | None: ...

    def fixed_plan(self) -> list[PairId]:
        """Every pair, if all are judged whatever they score; else none."""

    def wanted(self, count: int) -> list[PairId]:
        """The pair to be judged next, then those worth starting early: at most `count`."""

    def needs(self, pair: PairId) -> bool:
        """Whether this pair may still be judged."""

    def add(self, baseline: Measure, candidate: Measure) -> None:
        """Judge the pair that `wanted` names first."""

    def standing(self) -> Standing: ...
