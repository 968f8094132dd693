"""How often `climbtui stability` raises an alarm, in simulation: python -m benchmarks.stability TABLE

Each simulated user calls it again and again on one learnings file, through the product's own comparison,
so baselines are set and replaced as they would be.
"""

import argparse
import random
from collections.abc import Callable, Iterator
from statistics import fmean
from typing import NamedTuple

from climbtui.engine.stability.chain import Chain
from climbtui.engine.stability.compare import compare
from climbtui.engine.stability.sample import Sample
from climbtui.report.stability import StabilityReport
from climbtui.store.learnings import Learnings, StoredRun
from climbtui.verdict.stability import Baseline, Criteria, score_totals

SCORES, FINDINGS = Criteria(noise_threshold=0.1, higher_is_better=True), Criteria()
CHAIN = Chain({}, None)
ALARMS = ("REGRESSION", "IMPROVEMENT")


class Workflow(NamedTuple):
    total: Callable[[random.Random], float]
    criteria: Criteria


def suite(*pass_rates: float) -> Workflow:
    return Workflow(lambda chance: fmean(chance.random() < rate for rate in pass_rates), SCORES)


def normal(mean: float, stdev: float) -> Workflow:
    return Workflow(lambda chance: chance.gauss(mean, stdev), FINDINGS)


def audit(defects: int, found: float) -> Workflow:
    return Workflow(lambda chance: sum(chance.random() < found for _ in range(defects)), FINDINGS)


UNCHANGED = {
    "3 tasks, one passes half the time": suite(1, 1, 0.5),
    "3 tasks, one passes 30% of the time": suite(1, 1, 0.3),
    "3 tasks, each 0.7": suite(*[0.7] * 3),
    "12 tasks, each 0.9": suite(*[0.9] * 12),
    "30 tasks, each 0.5": suite(*[0.5] * 30),
    "normal, stdev 0.5": normal(30, 0.5),
    "normal, stdev 2 (the threshold)": normal(30, 2),
    "normal, stdev 5": normal(30, 5),
    "an audit that finds 0 or 1": audit(1, 0.5),
    "an audit that finds 80% of 30": audit(30, 0.8),
    "skewed (exponential, mean 2)": Workflow(lambda chance: chance.expovariate(0.5), FINDINGS),
}
WORSE = {
    "3 steady tasks, one breaks": (suite(1, 1, 1), suite(1, 1, 0)),
    "12 tasks, 0.9 to 0.7": (suite(*[0.9] * 12), suite(*[0.7] * 12)),
    "30 tasks, 0.9 to 0.7": (suite(*[0.9] * 30), suite(*[0.7] * 30)),
    "normal, 2 stdevs worse": (normal(30, 1), normal(32, 1)),
    "normal, 4 stdevs worse": (normal(30, 1), normal(34, 1)),
}


def call(
    stored: Learnings, workflow: Workflow, runs: int, chance: random.Random
) -> tuple[StabilityReport, Learnings]:
    made = [StoredRun(findings={"total": workflow.total(chance)}) for _ in range(runs)]
    return compare(stored, Sample("command", CHAIN, made), workflow.criteria, "today")


def alarms(workflow: Workflow, runs: int, calls: int, chance: random.Random) -> list[bool]:
    """For each of one user's calls after the first, whether it raised an alarm."""
    stored, raised = Learnings(), []
    for _ in range(calls):
        report, stored = call(stored, workflow, runs, chance)
        raised.append(report.verdict in ALARMS)
    return raised[1:]


def alarms_of_score(workflow: Workflow, runs: int, calls: int, chance: random.Random) -> list[bool]:
    """The same with `climbtui score` alone as the judge, for comparison."""
    baseline, raised = None, []
    for _ in range(calls):
        score = score_totals([workflow.total(chance) for _ in range(runs)], baseline, workflow.criteria)
        if score.stability == "STABLE" and score.verdict in (None, "IMPROVEMENT"):
            baseline = Baseline(score.mean_total, score.stdev_total, runs)
        raised.append(score.verdict in ALARMS)
    return raised[1:]


def false_alarms(options: argparse.Namespace) -> Iterator[list[str]]:
    """Nothing changes: the share of calls with an alarm, at the second call / all / the last ten."""
    yield ["Workflow", *(f"{runs} runs" for runs in options.runs)]
    judge = alarms_of_score if options.unconfirmed else alarms
    for name, workflow in UNCHANGED.items():
        cells = []
        for runs in options.runs:
            chance = random.Random(f"{options.seed} {name} {runs}")
            users = [judge(workflow, runs, options.calls, chance) for _ in range(options.users)]
            spans = (slice(1), slice(None), slice(-10, None))
            cells.append(" / ".join(f"{fmean(fmean(user[span]) for user in users):.1%}" for span in spans))
        yield [name, *cells]


def power(options: argparse.Namespace) -> Iterator[list[str]]:
    """It gets worse after three calls and a baseline: the share of REGRESSION / the same by `score` alone."""
    yield ["Change", *(f"{runs} runs" for runs in options.runs)]
    for name, (before, after) in WORSE.items():
        cells = []
        for runs in options.runs:
            chance = random.Random(f"{options.seed} {name} {runs}")
            reports = []
            for _ in range(options.users):
                stored, calls = Learnings(), 0
                while calls < 3 or not stored.eval_baseline:
                    stored, calls = call(stored, before, runs, chance)[1], calls + 1
                reports.append(call(stored, after, runs, chance)[0])
            alone = [score_totals(each.totals, each.baseline, after.criteria) for each in reports]
            shares = (fmean(each.verdict == "REGRESSION" for each in found) for found in (reports, alone))
            cells.append(" / ".join(f"{share:.0%}" for share in shares))
        yield [name, *cells]


def main() -> None:
    tables = {table.__name__: table for table in (false_alarms, power)}
    parser = argparse.ArgumentParser(
        description=__doc__,
        epilog="\n".join(f"{name:13} {table.__doc__}" for name, table in tables.items()),
        formatter_class=argparse.RawDescriptionHelpFormatter,
    )
    parser.add_argument("table", choices=tables)
    parser.add_argument("--users", type=int, default=500, help="simulated users for each cell")
    parser.add_argument("--calls", type=int, default=50, help="calls by each user")
    parser.add_argument("--runs", type=int, nargs="+", default=[3, 5, 10], help="runs in each call")
    parser.add_argument("--seed", type=int, default=11)
    parser.add_argument("--unconfirmed", action="store_true", help="judge by `climbtui score` alone")
    options = parser.parse_args()
    for number, row in enumerate(tables[options.table](options)):
        print(f"| {' | '.join(row)} |", flush=True)
        if number == 0:
            print("|---" * len(row) + "|")


if __name__ == "__main__":
    main()
