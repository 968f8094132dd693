import re

import pytest

from tests.verdict.rules.scripted import decision, ran, scripted

WIN, LEVEL, LOSS = (0, 1), (1, 1), (1, 0)
CHEAPER = (ran(1, usd=1.0), ran(1, usd=0.5))
A_LITTLE_WORSE_AND_CHEAPER = (ran(0.9, usd=1.0), ran(0.89, usd=0.2))


def test_no_gain_runs_every_tuning_task_and_no_held_out_one():
    climb = scripted([LEVEL] * 70, [WIN], jobs=8)
    assert sorted(climb.schedule.judged) == [(task, 1) for task in range(70)]
    assert climb.schedule.rule.decision.verdict == "discard"
    assert "A gain of 0.2 or more is ruled out" in climb.schedule.rule.decision.reason


def test_a_total_loss_is_shown_as_a_regression():
    rule = scripted([LOSS] * 2, [WIN]).schedule.rule
    assert (rule.decision.verdict, rule.standing().tuning.label) == ("discard", "REGRESSION")


def test_a_large_suite_is_won_on_a_sample_and_says_so():
    climb = scripted([WIN] * 200, [WIN] * 100)
    assert climb.runs == 2 * (30 + 50)
    assert "on 30 of the 200 tasks" in climb.schedule.rule.decision.reason
    assert "on 50 of the 100 tasks" in climb.schedule.rule.decision.reason


def test_min_gain_sets_how_long_it_looks():
    quick, usual, patient = (scripted([LEVEL] * 2, min_gain=gain) for gain in (0.5, 0.2, 0.05))
    assert quick.runs < usual.runs < patient.runs
    assert "A gain of 0.05 or more" in patient.schedule.rule.decision.reason


def test_a_steady_small_gain_is_followed_unless_it_is_too_slight_to_show():
    assert decision([(0.5, 0.55)] * 2).verdict == "keep"
    assert scripted([(0.5, 0.501)] * 2).runs < 70


@pytest.mark.parametrize(
    ("task", "words"),
    [(CHEAPER, "cost fell from $1.00 to $0.50"), ((ran(1, 3), ran(1, 1)), "rounds fell from 3.00 to 1.00")],
)
def test_a_saving_at_a_level_score_is_kept(task, words):
    decided = decision([task] * 2, [task])
    assert decided.verdict == "keep"
    assert words in decided.reason


@pytest.mark.parametrize(
    "tasks",
    [
        pytest.param([CHEAPER, (ran(1, usd=1.0), ran(1))], id="one cost is unknown"),
        pytest.param([(ran(1, 1, 1.0), ran(1, 2, 0.2))], id="cheaper in more rounds"),
        pytest.param([(ran(0, 3, 1.0), ran(0, 1, 0.2))], id="fails sooner"),
        pytest.param([(ran(0, 3, 1.0, True), ran(0, 1, 0.2, True))], id="scores 0 sooner"),
        pytest.param([(ran(0.1, passed=False), ran(0.9, passed=False))], id="never passes"),
        pytest.param([CHEAPER] * 9 + [(ran(1, usd=1.0), ran(1, usd=50.0))], id="dearer in all"),
        pytest.param([A_LITTLE_WORSE_AND_CHEAPER], id="a lower score"),
        pytest.param([WIN, LOSS, LEVEL, LEVEL], id="one task traded for another"),
    ],
)
def test_what_only_looks_like_a_win_is_not_kept(tasks):
    assert decision(tasks).verdict != "keep"


def test_max_loss_lets_a_saving_cost_that_much_and_no_more():
    tasks = [A_LITTLE_WORSE_AND_CHEAPER] * 2
    assert decision(tasks, tasks, max_loss=0.1).verdict == "keep"
    assert decision(tasks, [(0.9, 0.7)], max_loss=0.1).verdict == "discard"
    assert decision([(ran(0.9, usd=1.0), ran(0.7, usd=0.2))], max_loss=0.1).verdict == "discard"


def test_max_loss_excuses_no_held_out_loss_without_a_saving():
    assert decision([WIN] * 2, [(0.9, 0.89)], max_loss=0.1).verdict == "discard"


@pytest.mark.parametrize("others", [7, 99])
def test_one_repaired_task_is_found_among_level_ones(others):
    climb = scripted([LEVEL] * others + [WIN])
    assert climb.schedule.rule.decision.verdict == "keep"
    assert f"{{task:{others}}} went from 0 to 1" in climb.schedule.rule.decision.reason
    assert climb.runs <= 2 * (others + 16)


def test_runs_caps_each_task_and_the_reason_says_how_many_more_it_takes():
    tasks = [(0.5, 0.7)] * 2
    capped = scripted(tasks, runs=3)
    assert (capped.schedule.rule.decision.verdict, capped.runs) == ("inconclusive", 12)
    estimate = int(re.search(r"about (\d+) more runs", capped.schedule.rule.decision.reason)[1])
    assert estimate == pytest.approx(scripted(tasks).runs - 12, abs=10)


@pytest.mark.parametrize(("tasks", "cap_factor", "runs"), [(2, 1, 300), (2, 2, 600), (60, 1, 360)])
def test_the_default_cap(tasks, cap_factor, runs):
    climb = scripted([LEVEL] * tasks, min_gain=0.001, cap_factor=cap_factor)
    assert (climb.schedule.rule.decision.verdict, climb.runs) == ("inconclusive", runs)


def test_one_task_traded_for_another_is_discarded_well_before_the_cap():
    climb = scripted([WIN, LOSS])
    assert (climb.schedule.rule.decision.verdict, climb.runs < 100) == ("discard", True)
    assert "{task:0} went from 0 to 1, and {task:1} from 1 to 0" in climb.schedule.rule.decision.reason
