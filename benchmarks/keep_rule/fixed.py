"""The usual alternative: a paired t-test of a size chosen beforehand."""

from __future__ import annotations

import math
from functools import cache
from itertools import cycle, islice
from statistics import fmean

from scipy.stats import t

from benchmarks.keep_rule.climbs import suites
from benchmarks.keep_rule.scenarios import SCENARIOS
from benchmarks.keep_rule.suites import Shape, Suite

HELD_OUT_SWEEPS = 6


def fixed_test(suite: Suite, pairs: int) -> tuple[bool, int]:
    """Kept, and runs spent. One-sided at 5%; only a winner runs held out, and must be no lower there."""
    tuning, held_out = suite.shape
    gains = _gains(suite, range(tuning), pairs)
    mean = fmean(gains)
    error = math.sqrt(sum((gain - mean) ** 2 for gain in gains) / (pairs - 1) / pairs)
    if mean <= _critical(pairs) * error:
        return False, 2 * pairs
    gains = _gains(suite, range(tuning, tuning + held_out), HELD_OUT_SWEEPS * held_out)
    return fmean(gains) >= -1e-9, 2 * (pairs + len(gains))


def pairs_for(power: float, shape: Shape, count: int, seed: int) -> int:
    """The fewest tuning pairs that keep a true +0.2 this often."""
    pairs = 40
    while fmean(fixed_test(s, pairs)[0] for s in suites(SCENARIOS["+0.2"], shape, count, seed)) < power:
        pairs += 2
    return pairs


def _gains(suite: Suite, tasks: range, pairs: int) -> list[float]:
    return [
        suite.run(task, True).score - suite.run(task, False).score for task in islice(cycle(tasks), pairs)
    ]


@cache
def _critical(pairs: int) -> float:
    return t.ppf(0.95, pairs - 1)
