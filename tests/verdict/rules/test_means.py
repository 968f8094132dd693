import pytest

from tests.verdict.rules.scripted import decision, ran, scripted

WIN, LEVEL = (0, 1), (1, 1)


@pytest.mark.parametrize(
    ("task", "verdict", "words"),
    [
        ((ran(0.5, 1, 1.0), ran(0.6, 9, 9.0)), "keep", "score rose from 0.50 to 0.60"),
        ((ran(0.6, 9, 9.0), ran(0.5, 1, 1.0)), "discard", "score fell from 0.60 to 0.50"),
        ((ran(1, 3, 1.0), ran(1, 2, 9.0)), "keep", "rounds fell from 3.00 to 2.00"),
        ((ran(1, 2, 9.0), ran(1, 3, 1.0)), "discard", "rounds rose from 2.00 to 3.00"),
        ((ran(1, 1, 0.02), ran(1, 1, 0.01)), "keep", "cost fell from $0.0200 to $0.0100"),
        ((ran(1, 1, 2.0), [ran(1, 1, 1.0), ran(1, 1, None)]), "discard", "does not rank first"),
        ((0.501, 0.502), "keep", "from 0.501 to 0.502"),
        (LEVEL, "discard", "score stayed at 1.00"),
        ((ran(0, 3, 2.0), ran(0, 1, 1.0)), "discard", "Neither version passed"),
    ],
)
def test_it_ranks_by_score_then_rounds_then_cost(task, verdict, words):
    decided = decision([task], [LEVEL], name="means")
    assert decided.verdict == verdict
    assert words in decided.reason


@pytest.mark.parametrize("order", [1, -1])
def test_the_order_of_a_sum_does_not_break_a_tie(order):
    tie = ([0.1, 0.2, 0.3], [0.3, 0.2, 0.1])[::order]
    assert decision([tie], [LEVEL], name="means").verdict == "discard"
    assert decision([WIN], [tie], name="means").verdict == "keep"


@pytest.mark.parametrize("worse", [(1, [1, 1, 0]), (ran(1, 1), ran(1, 2)), (ran(1, 1, 1.0), ran(1, 1, 2.0))])
def test_one_held_out_task_that_ranks_lower_discards(worse):
    decided = decision([WIN], [WIN, worse], name="means")
    assert (decided.verdict, decided.stage) == ("discard", "held_out")
    assert "{task:2}" in decided.reason


def test_every_task_runs_so_many_times_even_when_tuning_is_lost():
    judged = scripted([(1, 0)] * 2, [WIN], name="means", runs=4).schedule.judged
    assert sorted(judged) == [(task, attempt) for task in range(3) for attempt in (1, 2, 3, 4)]


def test_a_keep_within_the_noise_says_so():
    rule = scripted([([1, 0, 0], [1, 1, 0])], [LEVEL], name="means").schedule.rule
    assert (rule.decision.verdict, rule.standing().tuning.label) == ("keep", "NOISE")
    assert "do not show that it is more than noise" in rule.decision.reason
