"""How many runs a climb is likely to take, before anything is spent.

The figures are fitted to `python -m benchmarks.keep_rule forecast`, which also checks them.
"""

from __future__ import annotations

import math

from climbtui.verdict.rules import held_out, tuning
from climbtui.verdict.rules.contract import RuleSettings
from climbtui.verdict.rules.means import DEFAULT_RUNS

FEWEST_PAIRS = 8  # few climbs end sooner
NOISY_PAIRS = 2.4  # over `min_gain` squared: the tuning pairs that a close call takes
PAIRS_PER_LOG_RISK = 10  # a smaller share of the risk needs higher odds
SWEEPS = 1.2  # to say "no gain" on a large suite: one sweep, and a closer look at some tasks
HELD_OUT_PAIRS = 20


def likely_runs(settings: RuleSettings) -> tuple[int, int]:
    """At least four climbs in five end within this range."""
    tasks = settings.tuning + settings.held_out
    if settings.name == "means":
        runs = 2 * tasks * (settings.runs or DEFAULT_RUNS)
        return runs, runs
    close_call = NOISY_PAIRS / max(settings.min_gain, 0.01) ** 2
    close_call -= PAIRS_PER_LOG_RISK * math.log(settings.risk_share)
    cap = settings.runs * settings.tuning if settings.runs else tuning.default_cap(settings.tuning)
    most = min(max(close_call, SWEEPS * settings.tuning, 2 * FEWEST_PAIRS), cap * settings.cap_factor)
    fewest = min(max(FEWEST_PAIRS, min(settings.tuning, tuning.SAMPLE)), most)
    if settings.held_out:
        pairs = max(HELD_OUT_PAIRS, min(held_out.CREDIT * settings.held_out, held_out.SAMPLE))
        most += min(pairs, (settings.runs or pairs) * settings.held_out * settings.cap_factor)
    return 2 * round(fewest), 2 * round(most)
