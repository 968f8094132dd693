import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import stats

from climbtui.verdict.stability import Baseline, Criteria, Noise, score_totals, total_of

samples = st.lists(st.integers(-5000, 5000).map(lambda n: n / 100), min_size=2, max_size=30).filter(
    lambda totals: len(set(totals)) > 1
)


def verdict(totals, *baseline, **criteria):
    return score_totals(totals, Baseline(*baseline), Criteria(**criteria)).verdict


@given(samples)
def test_the_figures_and_the_interval_are_scipys(totals):
    score = score_totals(totals, None, Criteria())
    interval = stats.ttest_1samp(totals, 0).confidence_interval(0.95)
    assert score.ci_95 == pytest.approx(tuple(interval), abs=1e-9)
    assert (score.mean_total, score.stdev_total) == pytest.approx((stats.tmean(totals), stats.tstd(totals)))
    assert (score.verdict, score.delta) == (None, None)


@given(samples, samples)
def test_welchs_test_is_scipys(totals, earlier):
    baseline = Baseline(float(stats.tmean(earlier)), float(stats.tstd(earlier)), len(earlier))
    score = score_totals(totals, baseline, Criteria(sigma=0))
    expected = stats.ttest_ind(totals, earlier, equal_var=False).pvalue
    assert score.welch_p == pytest.approx(expected, rel=1e-6)
    assert (score.verdict != "NOISE") == (expected < 0.05)


@pytest.mark.parametrize(("own", "other"), [(0, 1.5), (1, 0)])
def test_welchs_test_where_one_side_has_no_noise(own, other):
    score = score_totals([32 - own, 32, 32 + own], Baseline(30, other, 4), Criteria())
    expected = stats.ttest_ind_from_stats(32, own, 3, 30, other, 4, equal_var=False).pvalue
    assert score.welch_p == pytest.approx(expected)


def test_with_no_noise_any_difference_is_real_but_rounding_is_none():
    assert verdict([5, 5, 5], 4, 0, 3) == "REGRESSION"
    assert verdict([2 / 3] * 3, 2 / 3, 0, 3) == "NOISE"
    assert verdict([0.1 + 0.2] * 3, 0.3, 0, 3) == "NOISE"


def test_the_sigma_rule_includes_its_edge():
    assert verdict([31.5, 31.5], 30, 1.5) == "NOISE"
    assert verdict([30.3, 30.3], 30, 0.3) == "NOISE"
    assert verdict([1000.3, 1000.3], 1000.1, 0.2) == "NOISE"
    assert verdict([31.6, 31.6], 30, 1.5) == "REGRESSION"
    assert verdict([31.6, 31.6], 30, 1.5, sigma=2) == "NOISE"
    assert verdict([28, 28], 30, 1.5) == "IMPROVEMENT"
    assert verdict([28, 28], 30, 1.5, higher_is_better=True) == "REGRESSION"


def test_a_baseline_that_gives_its_runs_needs_both_rules():
    assert verdict([31, 32, 33], 30, 1.5) == "REGRESSION"
    assert verdict([31, 32, 33], 30, 1.5, 3) == "NOISE"
    assert verdict([31] * 50, 30, 1.5, 50) == "NOISE"
    assert verdict([35, 36, 37], 30, 1.5, 3) == "REGRESSION"


def test_a_stdev_at_the_threshold_is_unstable():
    assert score_totals([0.4, 0.5, 0.6], None, Criteria(0.1)).stability == "UNSTABLE"
    assert score_totals([8, 10, 12], None, Criteria()).stability == "UNSTABLE"
    assert score_totals([8.1, 10, 11.9], None, Criteria()).stability == "STABLE"


def test_a_total_is_not_counted_twice():
    assert total_of({"high": 6, "low": 5, "total": 99}) == total_of({"high": 11, "Total": 11}) == 11
    assert (total_of({"total": 7}), total_of({})) == (7, 0)


def test_drift_between_batches_is_not_noise():
    assert Noise.within([[1, 2, 3], [101, 102, 103], [50]]) == (1, 4)
    assert Noise.within([[0.1] * 3, [0.7] * 3]).stdev == 0
