import random

import pytest

from benchmarks.keep_rule.climbs import climb_suite, covers, mislabels, suites
from benchmarks.keep_rule.suites import Scenario
from climbtui.verdict.rules.interval import Interval


def ends(gains):
    interval = Interval()
    for gain in gains:
        interval.add(gain)
    return interval.ends()


def test_it_narrows_round_the_mean():
    few, many = (ends([0.33, -0.07] * count) for count in (10, 1000))
    assert few[0] < many[0] < 0.13 < many[1] < few[1]
    assert many[1] - many[0] < 0.03


def test_the_ends_mirror_each_other():
    low, high = ends([1, 0, 0.37, -0.2] * 5)
    assert ends([-1, 0, -0.37, 0.2] * 5) == pytest.approx((-high, -low))


def test_it_holds_the_truth_for_someone_who_keeps_looking():
    rng, ever_missed = random.Random(1), 0
    for _ in range(200):
        interval, missed = Interval(), False
        for pair in range(1, 101):
            interval.add(0.3 if rng.random() < 0.9 else -0.7)  # skewed, with a mean of 0.2
            if pair % 10 == 0:
                low, high = interval.ends()
                missed = missed or not low <= 0.2 <= high
        ever_missed += missed
    assert ever_missed <= 10


@pytest.mark.parametrize("name", ["evidence", "means"])
@pytest.mark.parametrize("change", [-0.16, 0.0, 0.01, 0.21])
def test_interval_and_label_hold_where_the_rule_stops(name, change):
    climbs = (climb_suite(suite, name=name) for suite in suites(Scenario(change), (8, 0), 200, seed=1))
    differences = [climb.schedule.rule.standing().tuning for climb in climbs]
    assert sum(covers(difference, change) for difference in differences) >= 190
    assert sum(mislabels(difference, change) for difference in differences) <= 10
