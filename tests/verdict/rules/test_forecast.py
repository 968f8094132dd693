import pytest

from benchmarks.keep_rule.climbs import climb_suite, suites
from benchmarks.keep_rule.scenarios import MIX, SCENARIOS
from climbtui.verdict.rules.contract import RuleSettings
from climbtui.verdict.rules.forecast import likely_runs


def test_means_is_known_exactly():
    assert likely_runs(RuleSettings("means", 2, 1, seed=1)) == (18, 18)
    assert likely_runs(RuleSettings("means", 8, 4, seed=1, runs=5)) == (120, 120)


def test_a_cap_bounds_the_range():
    assert likely_runs(RuleSettings("evidence", 2, 1, seed=1, runs=3)) == (12, 18)


@pytest.mark.parametrize("shape", [(3, 2), (24, 12)])
def test_most_climbs_end_within_it_and_it_is_not_much_wider(shape):
    low, high = likely_runs(RuleSettings("evidence", *shape, seed=1))
    mix = [
        suite
        for name, share in MIX.items()
        for suite in suites(SCENARIOS[name], shape, round(150 * share), 1)
    ]
    runs = sorted(climb_suite(suite).runs for suite in mix)
    assert sum(low <= spent <= high for spent in runs) >= 0.8 * len(runs)
    assert low >= runs[15] / 2
    assert high <= runs[-15] * 1.5
