import math
import random
from itertools import product

import pytest

from climbtui.verdict.rules import risk
from climbtui.verdict.rules.betting import Bet


def bet_on(values, bar=0.0):
    bet = Bet(bar)
    for value in values:
        bet.add(value)
    return bet


def test_the_ways_to_win_share_no_more_than_five_percent():
    assert (
        sum(1 / odds for odds in (risk.GAIN_ODDS, risk.COST_ODDS, risk.ROUNDS_ODDS, risk.REPAIR_ODDS)) <= 0.05
    )


def test_six_wins_give_the_mean_of_both_stakes():
    assert bet_on([1] * 6).odds == pytest.approx((1.5**6 + 1.9**6) / 2)


@pytest.mark.parametrize("bar", [-0.3, 0.0, 0.1])
def test_a_bet_is_exactly_fair_when_the_mean_is_the_bar(bar):
    chance = {1: (1 + bar) / 2, -1: (1 - bar) / 2}
    paths = product(chance, repeat=7)
    assert sum(math.prod(map(chance.get, path)) * bet_on(path, bar).odds for path in paths) == pytest.approx(
        1
    )


def test_a_long_streak_does_not_overflow_and_can_be_lost_again():
    assert math.isfinite(bet_on([1] * 5000).odds)
    assert bet_on([1] * 5000 + [-1] * 500).odds < 1


def test_streak_to_counts_the_values_that_reach_the_odds():
    rng = random.Random(1)
    for _ in range(30):
        past = [rng.uniform(-1, 1) for _ in range(rng.randrange(8))]
        streak = bet_on(past).streak_to(23, 0.5, 100)
        assert bet_on(past + [0.5] * (streak - 1)).odds < 23 <= bet_on(past + [0.5] * streak).odds
