"""Each function yields the rows of one table, its heading first."""

from __future__ import annotations

import time
from collections.abc import Callable, Iterator
from functools import partial
from statistics import fmean

from benchmarks.keep_rule.climbs import climb, climb_suite, covers, mislabels, suites
from benchmarks.keep_rule.fixed import fixed_test, pairs_for
from benchmarks.keep_rule.nulls import NULLS, share_kept
from benchmarks.keep_rule.scenarios import LARGE, MIX, SCENARIOS
from benchmarks.keep_rule.suites import Scenario, Shape, Suite
from climbtui.verdict.rules.contract import Measure, RuleSettings
from climbtui.verdict.rules.forecast import likely_runs

Rows = Iterator[list[str]]
Judge = Callable[[Suite], tuple[bool, int]]

USUAL = (8, 4)


def _rule(name: str, suite: Suite) -> tuple[bool, int]:
    result = climb_suite(suite, name=name)
    return result.kept, result.runs


evidence, means = partial(_rule, "evidence"), partial(_rule, "means")


def _kept_and_runs(judge: Judge, scenario: Scenario, shape: Shape, count: int, seed: int) -> list[float]:
    return [fmean(column) for column in zip(*map(judge, suites(scenario, shape, count, seed)), strict=True)]


def _grid(columns: dict[str, tuple[Judge, Shape]], rows: dict[str, Scenario], count: int, seed: int) -> Rows:
    yield ["true effect", *columns]
    runs = {}
    for name, scenario in rows.items():
        cells = [_kept_and_runs(judge, scenario, shape, count, seed) for judge, shape in columns.values()]
        runs[name] = [spent for _, spent in cells]
        yield [name, *(f"{kept:.1%} / {spent:.0f}" for kept, spent in cells)]
    if MIX.keys() <= rows.keys():
        mix = (
            sum(share * runs[name][column] for name, share in MIX.items()) for column in range(len(columns))
        )
        yield ["mean runs over the mix", *(f"{spent:.0f}" for spent in mix)]


def _by_shape(*shapes: Shape) -> dict[str, tuple[Judge, Shape]]:
    return {f"{shape[0]}+{shape[1]} tasks": (evidence, shape) for shape in shapes}


def _mix(shape: Shape, count: int, seed: int) -> Iterator[Suite]:
    for name, share in MIX.items():
        yield from suites(SCENARIOS[name], shape, round(count * share), seed)


def compare(count: int, seed: int) -> Rows:
    """Share kept / mean runs on 8+4 tasks, beside `means` and a fixed-size test of the same power."""
    power, _ = _kept_and_runs(evidence, SCENARIOS["+0.2"], USUAL, count, seed)
    pairs = pairs_for(power, USUAL, count, seed)
    columns = {
        "`evidence`": (evidence, USUAL),
        "`means`": (means, USUAL),
        f"t-test of {pairs} pairs": (partial(fixed_test, pairs=pairs), USUAL),
    }
    return _grid(columns, SCENARIOS, count, seed)


def shapes(count: int, seed: int) -> Rows:
    """The same for `evidence` on suites of other sizes, and for `means` on the smallest."""
    columns = _by_shape((2, 1), (5, 3), (20, 10), (40, 20)) | {"2+1, `means`": (means, (2, 1))}
    return _grid(columns, SCENARIOS, count, seed)


def large(count: int, seed: int) -> Rows:
    """The same on a suite large enough to be sampled."""
    return _grid(_by_shape((200, 100)), LARGE, count, seed)


def parallel(count: int, seed: int) -> Rows:
    """Runs started but not judged, and time to a verdict, over the mix on 8+4 tasks."""
    yield ["`jobs`", "runs of 1 s: wasted", "seconds", "runs of 0.4 to 2 s: wasted", "seconds"]
    for jobs in (1, 8, 32):
        row = [str(jobs)]
        for jitter in (0.0, 0.5):  # at 0.5, nine runs in ten take 0.4 to 2 s
            climbs = (climb_suite(suite, jobs, jitter) for suite in _mix(USUAL, count, seed))
            started, runs, seconds = map(
                fmean, zip(*((c.started, c.runs, c.seconds) for c in climbs), strict=True)
            )
            row += [f"{1 - runs / started:.1%}", f"{seconds:.1f}"]
        yield row


def coverage(count: int, seed: int) -> Rows:
    """How often the intervals at the verdict hold the true change, and how often a label is wrong."""
    yield ["true effect", "rule", "tuning covered", "held out covered", "wrong tuning label"]
    # Just past the losses that the rule claims to rule out, where an interval is likeliest to miss.
    edges = {"-0.16": Scenario(-0.16, -0.16), "+0.3 tuning, -0.11 held out": Scenario(0.3, -0.11)}
    for name, scenario in (SCENARIOS | edges).items():
        for rule in ("evidence", "means"):
            tuning, held_out, wrong = [], [], []
            for suite in suites(scenario, USUAL, count, seed):
                standing = climb_suite(suite, name=rule).schedule.rule.standing()
                truth = suite.true_change(range(USUAL[0]))
                tuning.append(covers(standing.tuning, truth))
                wrong.append(mislabels(standing.tuning, truth))
                if standing.held_out:
                    held_out.append(covers(standing.held_out, suite.true_change(range(USUAL[0], sum(USUAL)))))
            yield [name, rule, *map(_share, (tuning, held_out, wrong))]


def _share(outcomes: list[bool]) -> str:
    return f"{fmean(outcomes):.1%}" if len(outcomes) >= 100 else "too few"


def promise(count: int, seed: int) -> Rows:
    """Useless changes kept with no held-out set, no giving up, and the cap doubled twice."""
    yield ["change", "tasks", "kept", "kept at `risk_share` 0.2"]
    for name in NULLS:
        for tasks in (1, 8, 60):
            kept = (share_kept(name, tasks, count, seed, risk_share=share) for share in (1.0, 0.2))
            yield [name, str(tasks), *(f"{share:.1%}" for share in kept)]


def forecast(count: int, seed: int) -> Rows:
    """The range of runs shown before a climb, against the mix."""
    yield ["tasks", "settings", "forecast", "10th to 90th percentile", "within"]
    options = [{"min_gain": 0.1}, {"min_gain": 0.4}, {"risk_share": 0.1}, {"runs": 3}]
    sizes = [(2, 1), (8, 0), USUAL, (20, 10), (50, 25), (200, 100)]
    for shape, settings in [*((shape, {}) for shape in sizes), *((USUAL, option) for option in options)]:
        low, high = likely_runs(RuleSettings("evidence", *shape, seed, **settings))
        runs = sorted(climb_suite(suite, **settings).runs for suite in _mix(shape, count, seed))
        spread = f"{runs[len(runs) // 10]} to {runs[-len(runs) // 10]}"
        within = fmean(low <= spent <= high for spent in runs)
        yield [f"{shape[0]}+{shape[1]}", str(settings), f"{low} to {high}", spread, f"{within:.0%}"]


def speed(count: int, seed: int) -> Rows:
    """What the rule and the schedule cost at `jobs: 8`, on a small climb and on a large one."""
    yield ["rule", "tasks", "runs", "µs a run", "ms for `standing()`"]
    for name in ("evidence", "means"):
        for tasks in (10, 1000):
            # Level scores, and a `min_gain` too small to rule out: it runs to the cap.
            settings = RuleSettings(name, tasks, 0, seed, runs=5, min_gain=0.0001)
            start = time.perf_counter()
            result = climb(settings, lambda run: Measure(1.0, True, 1, 0.01), 8)
            middle = time.perf_counter()
            result.schedule.rule.standing()
            per_run, standing = (middle - start) / result.started, time.perf_counter() - middle
            yield [name, str(tasks), str(result.runs), f"{per_run * 1e6:.0f}", f"{standing * 1e3:.1f}"]
