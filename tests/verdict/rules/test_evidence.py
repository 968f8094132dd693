"""The promises of `rule: evidence`, on seeded random climbs."""

import re
from collections import defaultdict
from statistics import fmean

import pytest

from benchmarks.keep_rule.climbs import climb, climb_suite, suites
from benchmarks.keep_rule.nulls import NULLS, share_kept
from benchmarks.keep_rule.scenarios import SCENARIOS
from climbtui.records.run_id import RunId
from tests.verdict.rules.scripted import ran, random_climb, scripted

CHEAPER, SHORTER = (ran(1, usd=1.0), ran(1, usd=0.7)), (ran(1, 3), ran(1, 2))


def kept(scenario, count):
    return fmean(climb_suite(suite).kept for suite in suites(SCENARIOS[scenario], (8, 4), count, seed=1))


@pytest.mark.parametrize("null", NULLS)
def test_a_useless_change_is_rarely_kept(null):
    # 5%, plus two standard errors of so small a sample. The benchmark's `promise` table is the finer check.
    assert share_kept(null, tasks=4, count=200, seed=1, cap_factor=1) <= 0.08


def test_a_share_of_the_risk_raises_the_odds_on_every_way_to_win():
    for tasks in ([(0, 1)] * 2, [(0, 1)] + [(1, 1)] * 39, [CHEAPER], [SHORTER]):
        assert scripted(tasks, risk_share=0.01).runs > scripted(tasks).runs


@pytest.mark.parametrize(
    ("scenario", "least", "most"),
    [
        ("no effect", 0, 0.05),
        ("+0.2", 0.84, 1),
        ("graded (sd 0.14), +0.1", 0.9, 1),
        ("every task 0.9 to 1.0", 0.85, 1),
        ("+0.3 tuning, -0.3 held out", 0, 0.03),
        ("+0.3 tuning, one held-out task 0.95 to 0.05", 0, 0.03),
        ("+0.3 tuning, -0.1 held out", 0, 0.25),
    ],
)
def test_the_share_kept(scenario, least, most):
    assert least <= kept(scenario, 150) <= most


def table_change(judged, measure, tasks):
    gains = defaultdict(list)
    for pair in judged:
        if pair.task in tasks:
            gains[pair.task].append(
                measure(RunId(*pair, "candidate")).score - measure(RunId(*pair, "baseline")).score
            )
    return fmean(map(fmean, gains.values())) if gains else None


def test_the_table_the_interval_the_label_and_the_sentence_agree():
    verdicts = set()
    for seed in range(300):
        settings, measure = random_climb(seed)
        schedule = climb(settings, measure).schedule
        decision, standing = schedule.rule.decision, schedule.rule.standing()
        verdicts.add((decision.verdict, decision.stage))
        assert -1 <= standing.lean <= 1
        sets = [
            ("tuning", standing.tuning, settings.tuning_tasks),
            ("held-out", standing.held_out, settings.held_out_tasks),
        ]
        for name, difference, tasks in sets:
            change = table_change(schedule.judged, measure, tasks)
            if change is None:
                assert difference is None
                continue
            assert difference.mean == pytest.approx(change, abs=1e-8)
            assert difference.low <= difference.mean <= difference.high
            assert {"IMPROVEMENT": difference.low >= 0, "REGRESSION": difference.high <= 0}.get(
                difference.label, difference.low <= 0 <= difference.high
            )
            if said := re.search(
                rf"the {name} score \w+ \w+ [\d. to]+(, which is more than noise)?", decision.reason
            ):
                assert bool(said[1]) == (difference.label != "NOISE")
            if decision.verdict == "keep":
                assert change >= -(settings.max_loss or 0) - 1e-9
        if "or more is ruled out" in decision.reason:
            assert standing.tuning.high <= settings.min_gain
    assert len(verdicts) == 6
