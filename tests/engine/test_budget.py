import pytest

from tests.support import WRONG

LONG = {"rule": "means", "runs": 40}


def test_a_budget_in_runs_cuts_the_climb_short_and_a_larger_one_finishes_it(project):
    before = project.versions(mode="auto", auto={"files": ["brief.sh"]}, budget={"runs": 7}).state()
    report = project.json("run", status=4)
    assert (report["verdict"], report["runs"], report["runs_started"]) == ("unfinished", 6, 7)
    assert "budget of 7 runs" in report["reason"]
    assert project.state() == before
    assert project.json("resume", "last", status=4)["runs_started"] == 7
    report = project.json("resume", "last", "--max-runs", 18, status=0)
    assert (report["outcome"], report["runs_started"]) == ("committed", 18)


def test_once_costs_are_known_the_total_passes_the_limit_by_one_run_at_most(project):
    paid = "sleep 0.0$(($$ % 5)); cost 1; "
    report = project.versions(paid + WRONG, paid + "answer", budget={"usd": 12.5}, jobs=8, **LONG).climb()
    assert (report.verdict, report.usd, report.runs_started) == ("unfinished", 13, 13)
    assert "$12.50" in report.reason


def test_the_default_budget_is_25_dollars(project):
    assert project.versions("cost 5", "cost 5 #", jobs=1, **LONG).climb().usd == 25


def test_calls_with_no_figure_count_nothing_are_shown_and_stop_at_200_runs(project):
    unknown = """event '{"kind":"engine:usage","cost":{"kind":"unknown"}}'; """
    report = project.versions(unknown + WRONG, unknown + "answer", **LONG).climb()
    assert (report.verdict, report.runs_started, report.usd, report.unknown_cost_calls) == (
        "unfinished",
        200,
        0,
        200,
    )
    assert project.resume().runs_started == 240


def test_known_costs_lift_the_limit_on_runs(project):
    report = project.versions(f"cost 0.001; {WRONG}", "cost 0.001; answer", **LONG).climb()
    assert (report.verdict, report.runs) == ("keep", 240)
    assert report.usd == pytest.approx(0.24)


def test_the_next_climb_is_forecast_from_the_last(project):
    project.versions(f"cost 0.5; {WRONG}", "cost 0.5; answer", rule="means", runs=1)
    assert project.climb().forecast.usd is None
    forecast = project.climb().forecast
    assert (forecast.runs, forecast.usd) == ((6, 6), (3, 3))
    assert "Likely: 6 runs, $3.00, " in project.cli("run").stderr.splitlines()[0]
