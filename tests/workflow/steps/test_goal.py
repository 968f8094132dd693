import pytest


@pytest.mark.parametrize(
    ("goal", "verdicts"),
    [("{}", ["met"]), ("REFUSE", ["met", "unmet"]), ("MUMBLE", ["unmet"]), ("NOTHING", ["unmet"])],
)
def test_the_goal_is_met_only_if_requirements_are_listed_and_each_is_met(checkout, goal, verdicts):
    ran = checkout.run(f"- {{name: a, run: echo}}\n- {{name: g, goal: {goal}}}")
    assert [mark["verdict"] for mark in ran.of("goal:check")[0]["requirements"]] == verdicts
    assert (ran.ending.status == "pass") == ran.summary.facts().goal_met == (verdicts == ["met"])
    assert ran.labels() == {("goal check", "w/g: g")}


def test_an_optional_goal_lets_the_run_pass_and_stays_unmet(checkout):
    ran = checkout.run("- {name: g, goal: REFUSE, optional: true}")
    assert (ran.ending.status, ran.summary.facts().goal_met) == ("pass", False)
