"""The figures that the report shows: each task's means, and a set's means of those."""

from __future__ import annotations

from climbtui.verdict.rules.contract import Measure

TIE = 1e-9  # means this close are equal, so that the order of a sum cannot break a tie


class Means:
    """One figure on both versions, as a mean over the tasks that have a pair."""

    __slots__ = ("_baseline", "_candidate", "_tasks")

    def __init__(self) -> None:
        self._tasks: dict[int, tuple[int, float, float]] = {}  # pairs, then each version's mean
        self._baseline = self._candidate = 0.0

    def add(self, task: int, baseline: float, candidate: float) -> None:
        pairs, before, after = self._tasks.get(task, (0, 0.0, 0.0))
        pairs += 1
        baseline_step, candidate_step = (baseline - before) / pairs, (candidate - after) / pairs
        self._tasks[task] = pairs, before + baseline_step, after + candidate_step
        self._baseline += baseline_step
        self._candidate += candidate_step

    @property
    def tasks(self) -> int:
        return len(self._tasks)

    @property
    def both(self) -> tuple[float, float]:
        return self._baseline / len(self._tasks), self._candidate / len(self._tasks)

    @property
    def change(self) -> float:
        """Candidate less baseline; exactly 0 for a tie."""
        return _untied((self._candidate - self._baseline) / len(self._tasks))

    def change_on(self, task: int) -> float:
        _, before, after = self._tasks[task]
        return _untied(after - before)


def _untied(change: float) -> float:
    return change if abs(change) > TIE else 0.0


def gain(baseline: Measure, candidate: Measure) -> float:
    """The score gained in one pair; exactly 0 for a tie."""
    return _untied(candidate.score - baseline.score)


class Table:
    def __init__(self) -> None:
        self.pairs = 0
        self.score, self.rounds, self.usd = Means(), Means(), Means()
        self.costs_known = True
        self.ever_passed = False

    def add(self, task: int, baseline: Measure, candidate: Measure) -> None:
        self.pairs += 1
        self.score.add(task, baseline.score, candidate.score)
        self.rounds.add(task, baseline.rounds, candidate.rounds)
        if baseline.usd is None or candidate.usd is None:
            self.costs_known = False
        else:
            self.usd.add(task, baseline.usd, candidate.usd)
        self.ever_passed = self.ever_passed or baseline.passed or candidate.passed
