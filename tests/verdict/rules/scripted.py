"""Climbs whose runs measure what a test says."""

import random

from benchmarks.keep_rule.climbs import climb
from climbtui.verdict.rules.contract import Measure, RuleSettings


def ran(score, rounds=1, usd=None, passed=None):
    return Measure(score, score > 0 if passed is None else passed, rounds, usd)


def scripted(tuning, held_out=(), name="evidence", jobs=1, seed=1, **options):
    """A task is (baseline, candidate). Each is a score, a measure, or a list of those that attempts cycle."""
    tasks = [*tuning, *held_out]

    def measure(run):
        value = tasks[run.task][run.version == "candidate"]
        if isinstance(value, list):
            value = value[(run.attempt - 1) % len(value)]
        return value if isinstance(value, Measure) else ran(value)

    return climb(RuleSettings(name, len(tuning), len(held_out), seed, **options), measure, jobs)


def decision(*tasks, **options):
    return scripted(*tasks, **options).schedule.rule.decision


def random_climb(seed, name="evidence", **options):
    """Settings, and a measure that depends on nothing but the run."""
    rng = random.Random(seed)
    tuning, held_out = rng.choice([(1, 1), (2, 1), (3, 0), (5, 3), (8, 4), (35, 6)])
    options = {"runs": rng.choice([None, None, 3, 8]), "max_loss": rng.choice([None, None, 0.1]), **options}
    shift, price, graded = rng.choice([-0.2, 0, 0, 0.2, 0.5]), rng.choice([1, 1, 0.3]), rng.random() < 0.3
    means = [(p := rng.random(), p + shift + rng.gauss(0, 0.2)) for _ in range(tuning + held_out)]

    def measure(run):
        rng, candidate = (
            random.Random(hash((seed, run.task, run.attempt, len(run.version)))),
            run.version == "candidate",
        )
        mean = means[run.task][candidate]
        score = min(1, max(0, rng.gauss(mean, 0.1))) if graded else float(rng.random() < mean)
        return ran(score, rng.choice([1, 1, 2]), (price if candidate else 1) * rng.uniform(0.5, 1.5))

    return RuleSettings(name, tuning, held_out, seed, **options), measure
