import random
from collections import Counter

import pytest
from msgspec.structs import replace

from benchmarks.keep_rule.climbs import climb, climb_suite, suites
from benchmarks.keep_rule.scenarios import SCENARIOS
from climbtui.records.run_id import VERSIONS, RunId
from climbtui.verdict.rules.choose import make_rule
from climbtui.verdict.rules.contract import RuleSettings
from climbtui.verdict.schedule import Schedule
from tests.verdict.rules.scripted import ran, random_climb, scripted

RULES = ["evidence", "means"]


def outcome(schedule):
    return schedule.rule.decision, schedule.judged, schedule.rule.standing()


def plain(run):
    return ran(float(run.version == "candidate"))


@pytest.mark.parametrize("name", RULES)
@pytest.mark.parametrize("jobs", [1, 8, 32])
def test_the_plain_case_starts_and_judges_18_runs(name, jobs):
    for seed in range(10):
        rng = random.Random(seed)
        result = climb(RuleSettings(name, 2, 1, seed), plain, jobs, lambda run, rng=rng: rng.random())
        assert (result.kept, result.runs, result.started) == (True, 18, 18)


@pytest.mark.parametrize("name", RULES)
def test_jobs_and_finishing_order_change_nothing(name):
    rng = random.Random(1)
    for seed in range(50):
        settings, measure = random_climb(seed, name)
        alone = climb(settings, measure)
        together = climb(settings, measure, rng.choice([2, 3, 8, 32]), lambda run: rng.expovariate(1))
        assert outcome(together.schedule) == outcome(alone.schedule)
        assert alone.started == alone.runs
        attempts = Counter()
        for task, attempt in alone.schedule.judged:
            attempts[task] += 1
            assert attempt == attempts[task] <= (settings.runs or attempt)


def test_a_resumed_climb_goes_on_as_if_the_cap_had_been_higher():
    resumed = 0
    for seed in range(80):
        settings, measure = random_climb(seed, runs=3)
        first = climb(settings, measure).schedule
        if first.rule.decision.verdict != "inconclusive":
            continue
        resumed += 1
        doubled = replace(settings, cap_factor=2)
        stored = [RunId(*pair, version) for pair in first.judged for version in VERSIONS]
        random.Random(seed).shuffle(stored)
        schedule = Schedule(make_rule(doubled))
        for run in stored:
            schedule.finish(run, measure(run))
        if first.rule.decision.stage == "tuning":
            assert schedule.judged == first.judged
        while wanted := list(schedule.wanted(1)):
            assert wanted[0] not in stored
            schedule.finish(wanted[0], measure(wanted[0]))
        assert outcome(schedule) == outcome(climb(doubled, measure).schedule)
    assert resumed > 10


def test_under_means_one_slow_run_idles_no_slot():
    settings = RuleSettings("means", 20, 10, seed=1)
    slow = next(Schedule(make_rule(settings)).wanted(8))
    result = climb(settings, plain, 8, lambda run: 26 if run == slow else 1)
    assert result.seconds == 26  # the other 179 runs take 26 seconds on seven slots


def test_held_out_runs_wait_for_the_tuning_win_and_tuning_runs_end_with_it():
    schedule = Schedule(make_rule(RuleSettings("evidence", 2, 1, seed=1)))
    held_out, late = RunId(2, 1, "baseline"), RunId(0, 4, "baseline")
    assert (schedule.needs(held_out), schedule.needs(late)) == (False, True)
    for run in list(schedule.wanted(32)):
        assert run.task < 2
        schedule.finish(run, plain(run))
    assert (schedule.needs(held_out), schedule.needs(late)) == (True, False)


def test_a_run_that_ends_after_the_verdict_changes_nothing():
    schedule = scripted([(0, 1)] * 2, [(0, 1)]).schedule
    before = (schedule.rule.decision, list(schedule.judged))
    for version in VERSIONS:
        schedule.finish(RunId(2, 4, version), ran(float(version == "baseline")))
    assert (schedule.rule.decision, schedule.judged) == before
    assert not list(schedule.wanted(8))


@pytest.mark.parametrize("name", RULES)
def test_there_is_a_standing_before_any_run(name):
    standing = make_rule(RuleSettings(name, 2, 1, seed=1)).standing()
    assert (standing.stage, standing.lean, standing.tuning, standing.held_out) == ("tuning", 0, None, None)


def test_eight_jobs_waste_under_15_percent():
    mix = [suite for name in ("no effect", "+0.2") for suite in suites(SCENARIOS[name], (8, 4), 40, seed=1)]
    climbs = [climb_suite(suite, jobs=8, jitter=0.5) for suite in mix]
    assert sum(result.runs for result in climbs) > 0.85 * sum(result.started for result in climbs)
