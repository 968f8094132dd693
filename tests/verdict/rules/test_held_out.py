import pytest

from tests.verdict.rules.scripted import decision, ran, scripted

WIN, LEVEL = (0, 1), (1, 1)
WON = [WIN] * 2


@pytest.mark.parametrize("others", [0, 3, 49])
@pytest.mark.parametrize("broken", [(1, 0), (0.9, 0.8), (1, [1, 0, 0, 0, 0, 0, 0, 0])])
def test_one_broken_task_discards_however_well_the_others_do(broken, others):
    decided = decision(WON, [broken] + [WIN] * others)
    assert (decided.verdict, decided.stage) == ("discard", "held_out")
    assert "{task:2} scored lower" in decided.reason


@pytest.mark.parametrize("tasks", [1, 2, 4])
def test_a_set_that_always_loses_is_shown_as_a_regression(tasks):
    assert scripted(WON, [(1, 0)] * tasks).schedule.rule.standing().held_out.label == "REGRESSION"


def test_one_unlucky_pair_does_not_discard():
    assert decision(WON, [(1, [0] + [1] * 50), WIN]).verdict == "keep"


def test_a_level_set_holds():
    decided = decision(WON, [LEVEL])
    assert (decided.verdict, decided.needs_person) == ("keep", ())
    assert "held-out score stayed at 1.00. A loss of more than 0.21 is ruled out" in decided.reason


def test_a_task_that_is_never_cleared_ends_at_the_cap():
    climb = scripted(WON, [(1, [0, 1]), WIN, WIN])
    assert (climb.schedule.rule.decision.verdict, climb.runs) == ("inconclusive", 12 + 120)
    assert "{task:2}" in climb.schedule.rule.decision.reason


def test_a_cap_of_one_run_can_still_keep_on_enough_tasks():
    assert decision([WIN] * 20, [LEVEL] * 20, runs=1).verdict == "keep"
    assert decision([WIN] * 20, [(1, 0)] + [WIN] * 19, runs=1).verdict == "inconclusive"


@pytest.mark.parametrize(
    ("task", "words"),
    [((ran(1, usd=1.0), ran(1, usd=2.0)), "cost more"), ((ran(1, 1), ran(1, 2)), "took more rounds")],
)
def test_a_level_task_that_is_always_dearer_or_longer_goes_to_a_person(task, words):
    decided = decision(WON, [WIN, task])
    [line] = decided.needs_person
    assert decided.verdict == "keep"
    assert "{task:3}" in line
    assert words in line


@pytest.mark.parametrize(
    "task",
    [
        pytest.param((ran(0, usd=1.0), ran(1, usd=2.0)), id="dearer but better"),
        pytest.param(
            (ran(1, usd=1.0), [ran(1, usd=1.1), ran(1, usd=1.1), ran(1, usd=0.8)]), id="dearer twice"
        ),
    ],
)
def test_other_costs_ask_nobody(task):
    assert decision(WON, [WIN, WIN, WIN, task]).needs_person == ()


def test_without_a_held_out_set_the_tuning_win_is_a_keep():
    decided = decision(WON)
    assert (decided.verdict, decided.stage) == ("keep", "tuning")
    assert "no held-out tasks" in decided.reason
