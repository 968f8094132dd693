"""Changes under which no task improves, chosen to be hard on the 5% promise."""

from __future__ import annotations

import random

from benchmarks.keep_rule.climbs import climb
from climbtui.records.run_id import RunId
from climbtui.verdict.rules.contract import Measure, RuleSettings


def _noisy(score: float, rng: random.Random) -> Measure:
    return Measure(float(score), True, rng.choice((1, 1, 4)), rng.choice((0.01, 1.0)))


# One run's measure, given whether it is the candidate's. Both versions have the same means.
NULLS = {
    "scores are a coin toss": lambda rng, candidate: _noisy(rng.random() < 0.5, rng),
    "scores are uniform": lambda rng, candidate: _noisy(rng.random(), rng),
    "0.8 becomes 1, or 0 one time in five": lambda rng, candidate: _noisy(
        rng.random() < 0.8 if candidate else 0.8, rng
    ),
    "2 rounds become 1, or 6 one time in five": lambda rng, candidate: Measure(
        1.0, True, rng.choice((1, 1, 1, 1, 6)) if candidate else 2, None
    ),
}


def share_kept(
    null: str, tasks: int, count: int, seed: int, risk_share: float = 1.0, cap_factor: int = 4
) -> float:
    rng = random.Random(f"{seed} {null} {tasks}")

    def measure(run: RunId) -> Measure:
        return NULLS[null](rng, run.version == "candidate")

    def kept(seed: int) -> bool:
        settings = RuleSettings(
            "evidence", tasks, 0, seed, min_gain=0.001, cap_factor=cap_factor, risk_share=risk_share
        )
        return climb(settings, measure).kept

    return sum(map(kept, range(count))) / count
