"""Whether one version is steady, and whether it has drifted from its baseline."""

from __future__ import annotations

import math
import statistics
from collections.abc import Mapping, Sequence
from typing import Annotated, Literal, NamedTuple

from msgspec import Meta, Struct
from msgspec.structs import replace

from climbtui.verdict.rules.contract import Label

PROTOCOL = "score_audit_v1"
FEWEST_RUNS = 2
FEWEST_BASELINE_RUNS = 3
WELCH_LEVEL = 0.05
CONFIRMING_LEVEL = 0.02  # benchmarks/stability.py shows what it buys, and costs
LARGEST = 1e15  # whole numbers up to here are exact, and their squares are far from overflow

Number = Annotated[float, Meta(ge=-LARGEST, le=LARGEST)]
Findings = Mapping[str, float]


class Baseline(Struct, frozen=True):
    mean_total: Number
    stdev_total: Annotated[float, Meta(ge=0, le=LARGEST)]
    n_runs: Annotated[int, Meta(ge=FEWEST_RUNS, le=10**9)] | None = None


class Criteria(NamedTuple):
    noise_threshold: float = 2.0
    sigma: float = 1.0
    higher_is_better: bool = False


class Score(Struct, frozen=True):
    n_runs: int
    mean_total: float
    stdev_total: float
    ci_95: tuple[float, float]
    stability: Literal["STABLE", "UNSTABLE"]
    verdict: Label | None = None  # None without a baseline
    delta: float | None = None
    welch_p: float | None = None
    protocol: str = PROTOCOL


def total_of(findings: Findings) -> float:
    """A `total` beside the counts repeats them. Alone, it is all that is known."""
    counts = [count for name, count in findings.items() if name.strip().lower() != "total"]
    return _tidy(math.fsum(counts or findings.values()))


def score_totals(totals: Sequence[float], baseline: Baseline | None, criteria: Criteria) -> Score:
    from scipy.special import stdtrit

    runs, mean, stdev = len(totals), _tidy(statistics.fmean(totals)), _tidy(statistics.stdev(totals))
    margin = float(stdtrit(runs - 1, 0.975)) * stdev / math.sqrt(runs)
    interval = (_tidy(mean - margin), _tidy(mean + margin))
    score = Score(runs, mean, stdev, interval, "STABLE" if stdev < criteria.noise_threshold else "UNSTABLE")
    if baseline is None:
        return score
    level = math.isclose(mean, baseline.mean_total, rel_tol=1e-11)
    delta = 0.0 if level else _tidy(mean - baseline.mean_total)
    chance = _welch_p(delta, score, baseline)
    verdict: Label = "IMPROVEMENT" if (delta > 0) == criteria.higher_is_better else "REGRESSION"
    if abs(delta) <= _tidy(criteria.sigma * baseline.stdev_total) or (chance or 0) >= WELCH_LEVEL:
        verdict = "NOISE"
    return replace(score, verdict=verdict, delta=delta, welch_p=chance)


class Noise(NamedTuple):
    """What recent runs show of chance alone."""

    stdev: float
    freedom: int

    @classmethod
    def within(cls, batches: Sequence[Sequence[float]]) -> Noise:
        """Each batch is taken about its own mean, so drift between them adds nothing."""
        means = map(statistics.mean, batches)  # exact, so that equal totals show no noise at all
        gaps = [total - mean for batch, mean in zip(batches, means, strict=True) for total in batch]
        freedom = len(gaps) - len(batches)
        return cls(_tidy(math.hypot(*gaps) / math.sqrt(freedom)), freedom)

    def error(self, score: Score, baseline: Baseline) -> float:
        """The standard error of the difference between the two."""
        return _tidy(self.stdev * math.sqrt(1 / score.n_runs + 1 / (baseline.n_runs or FEWEST_BASELINE_RUNS)))


def is_confirmed(score: Score, baseline: Baseline, noise: Noise, allowance: float) -> bool:
    """Whether a difference stands, given that the baseline was picked.

    Welch's test takes the baseline for a fair sample, but a stored one was picked for its small stdev.
    So the noise comes from recent runs. A steady streak of a flaky task has an extreme mean too, so the
    gap shrinks by as much as the baseline understates that noise. A baseline that was also picked for
    its good mean is likely too good, and a REGRESSION must clear the `allowance` as well.
    """
    gap = abs(score.delta or 0) - max(noise.stdev - baseline.stdev_total, 0)
    gap -= allowance if score.verdict == "REGRESSION" else 0
    return _two_sided_p(max(gap, 0), noise.error(score, baseline), noise.freedom) < CONFIRMING_LEVEL


def _welch_p(delta: float, score: Score, baseline: Baseline) -> float | None:
    if baseline.n_runs is None:
        return None
    own, other = score.stdev_total**2 / score.n_runs, baseline.stdev_total**2 / baseline.n_runs
    share = own / (own + other) if own else 0
    freedom = 1 / (share**2 / (score.n_runs - 1) + (1 - share) ** 2 / (baseline.n_runs - 1))
    return _two_sided_p(delta, math.sqrt(own + other), freedom)


def _two_sided_p(delta: float, error: float, freedom: float) -> float:
    from scipy.special import stdtr

    if not error:  # with no noise at all, any difference is real
        return 0.0 if delta else 1.0
    return 2 * float(stdtr(freedom, -abs(delta) / error))


def _tidy(value: float) -> float:
    """Without the last binary digits, by which the stdev of 0.4, 0.5 and 0.6 would be under 0.1."""
    return float(f"{value:.13g}")
