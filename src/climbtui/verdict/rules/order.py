"""The order of pairs: shuffled sweeps of one pair on every task, and extra pairs out of turn."""

from __future__ import annotations

import random
import sys
from collections import deque
from collections.abc import Iterable
from itertools import chain, islice

from climbtui.verdict.rules.contract import PairId, RuleSettings


class Order:
    def __init__(self, tasks: range, seed: int, max_pairs: int, max_attempts: int) -> None:
        self.tasks = tasks
        self.swept = 0  # pairs taken in their turn
        self._taken = 0
        self.attempts = dict.fromkeys(tasks, 0)
        self.extra: deque[int] = deque()
        self._max_pairs, self._max_attempts = max_pairs, max_attempts
        self._random = random.Random(f"{seed} {tasks.start}")
        self._sweeps: deque[int] = deque()

    @classmethod
    def capped(cls, tasks: range, settings: RuleSettings, default_pairs: int) -> Order:
        """`runs` caps each task's attempts; without it the set's pairs are capped."""
        if settings.runs is None:
            return cls(tasks, settings.seed, default_pairs * settings.cap_factor, sys.maxsize)
        attempts = settings.runs * settings.cap_factor
        return cls(tasks, settings.seed, attempts * len(tasks), attempts)

    def ask_again(self, tasks: Iterable[int]) -> None:
        """Put one pair on each of these tasks before the sweeps go on."""
        self.extra.extend(tasks)

    def peek(self, count: int) -> list[PairId]:
        """The next pairs as things stand, up to the first that a cap forbids."""
        self._shuffle_ahead(count)
        room = self._max_pairs - self._taken
        planned: dict[int, int] = {}
        pairs = []
        for task in islice(chain(self.extra, self._sweeps), min(count, room)):
            attempt = planned[task] = planned.get(task, self.attempts[task]) + 1
            if attempt > self._max_attempts:
                break
            pairs.append(PairId(task, attempt))
        return pairs

    def take(self) -> tuple[int, bool]:
        """The task of the pair that `peek` names first, and whether that pair is part of a sweep."""
        self._shuffle_ahead(1)
        swept = not self.extra or len(self.tasks) == 1  # a lone task is never out of turn
        task = (self.extra or self._sweeps).popleft()
        self.swept += swept
        self._taken += 1
        self.attempts[task] += 1
        return task, swept

    def has_room(self, task: int) -> bool:
        return self.attempts[task] < self._max_attempts

    def is_open(self, pair: PairId) -> bool:
        return pair.task in self.tasks and self.attempts[pair.task] < pair.attempt <= self._max_attempts

    def _shuffle_ahead(self, count: int) -> None:
        while len(self._sweeps) < count:
            self._sweeps.extend(self._random.sample(self.tasks, len(self.tasks)))
