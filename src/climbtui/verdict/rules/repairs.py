"""Single tuning tasks that went from always failing to always passing, which a set's mean can hide."""

from __future__ import annotations

import math

from climbtui.verdict.rules.risk import REPAIR_ODDS

# If a task did not improve, "baseline scores 0 and candidate scores 1" has a chance of at most 1 in 4.
ODDS_PER_PAIR = 4


class Streaks:
    """The tasks on which every pair so far gained exactly `gain`."""

    def __init__(self, gain: int, length: int) -> None:
        self.confirmed: dict[int, None] = {}  # in the order found
        self._open: dict[int, int] = {}  # streaks still too short, and their lengths
        self._gain, self._length = gain, length

    def add(self, task: int, attempt: int, gained: float) -> None:
        if gained != self._gain:
            self._open.pop(task, None)
            self.confirmed.pop(task, None)
        elif attempt == 1 or task in self._open:
            self._open[task] = attempt
            if attempt >= self._length:
                del self._open[task]
                self.confirmed[task] = None

    def to_settle(self) -> list[int]:
        """Pairs to run next: more at once on a longer streak, which is less likely to be luck."""
        return [
            task
            for task, pairs in self._open.items()
            for _ in range(min(max(1, pairs - 1), self._length - pairs))
        ]


class Repairs:
    def __init__(self, tasks: int, risk_share: float) -> None:
        self.length = math.ceil(math.log(REPAIR_ODDS * tasks / risk_share, ODDS_PER_PAIR))
        self.repaired, self.broken = Streaks(1, self.length), Streaks(-1, self.length)

    def add(self, task: int, attempt: int, gained: float) -> None:
        self.repaired.add(task, attempt, gained)
        self.broken.add(task, attempt, gained)

    def to_settle(self) -> list[int]:
        """The pairs that it takes to tell whether more tasks were repaired than broken."""
        return self.repaired.to_settle() or (self.broken.to_settle() if self.net > 0 else [])

    @property
    def net(self) -> int:
        return len(self.repaired.confirmed) - len(self.broken.confirmed)
