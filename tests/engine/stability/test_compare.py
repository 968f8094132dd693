import random
from functools import partial
from statistics import fmean

import pytest

from benchmarks import stability as simulation
from climbtui.engine.stability.chain import Chain
from climbtui.engine.stability.compare import compare
from climbtui.engine.stability.sample import Sample
from climbtui.store.learnings import Learnings, StoredRun
from climbtui.store.learnings_writer import update_learnings
from climbtui.verdict.stability import Criteria


class Calls:
    stored = Learnings()

    def __call__(self, *totals, parts=None, commit="c1", pinned=False, **options):
        runs = [StoredRun(findings={"high": total}) for total in totals]
        sample = Sample("command", Chain(parts or {"a.md": "1"}, commit, pinned), runs)
        report, self.stored = compare(self.stored, sample, Criteria(), "today", **options)
        return report

    @property
    def baseline(self):
        return self.stored.eval_baseline and self.stored.eval_baseline.mean_total


@pytest.fixture
def call():
    return Calls()


def test_only_three_stable_runs_become_the_first_baseline(call):
    assert not call(30, 30).baseline_set
    assert not call(20, 30, 40).baseline_set
    assert call(29, 30, 31).baseline_set
    assert call.baseline == 30


def test_only_an_improvement_replaces_the_baseline(call):
    call(29, 30, 31)
    assert (call(28, 29, 30).verdict, call.baseline) == ("NOISE", 30)
    assert (call(34, 35, 36).exit_status, call.baseline) == (1, 30)
    assert (call(24, 25, 26).verdict, call.baseline) == ("IMPROVEMENT", 25)
    assert call(29, 30, 31).verdict == "REGRESSION"
    assert (call(2, 5, 8).verdict, call.baseline) == ("IMPROVEMENT", 25)  # but unstable
    assert (call(40, 60, set_baseline=True).stability, call.baseline) == ("UNSTABLE", 50)


def test_a_changed_hash_is_named_and_its_runs_are_never_pooled(call):
    call(10, 30, 50, parts={"a.md": "1", "b.md": "1", "c.md": "1"}, set_baseline=True)
    report = call(40, 40, parts={"a.md": "1", "b.md": "2", "d.md": "1"})
    assert report.changed == ["b.md", "c.md (left out)", "d.md (added)"]
    assert (report.verdict, report.recent_stdev, call.baseline) == (None, 0, None)
    assert call.stored.prompt_chain_hash == report.chain_hash


def test_commits_are_compared_unless_pinned(call):
    call(30, 30, 30)
    assert call(31, 31, 31, commit="c2").verdict == "REGRESSION"
    call(30, 30, 30, pinned=True)
    assert call(31, 31, 31, commit="c2", pinned=True).changed == ["the commit"]


def test_the_last_ten_runs_are_kept(call):
    for _ in range(4):
        call(1, 2, 3)
    assert [run.run_id for run in call.stored.run_history] == list(range(3, 13))


def test_a_steady_spell_of_a_workflow_known_to_be_noisy_raises_no_alarm(call):
    call(0, 0, 0)
    call(0, 1, 1)
    report = call(1, 1, 1)
    assert (report.verdict, report.unconfirmed) == ("NOISE", True)


@pytest.mark.parametrize(
    "name", ["3 tasks, one passes half the time", "12 tasks, each 0.9", "normal, stdev 2 (the threshold)"]
)
def test_an_unchanged_workflow_seldom_raises_an_alarm(name):
    chance, workflow = random.Random(1), simulation.UNCHANGED[name]
    assert fmean(fmean(simulation.alarms(workflow, 3, 30, chance)) for _ in range(60)) <= 0.05


def test_calls_through_the_file_judge_as_the_simulation_does(tmp_path):
    stored, ours, theirs = Learnings(), random.Random(1), random.Random(1)
    for mean in (30, 30, 20, 20, 22):
        call = partial(simulation.call, workflow=simulation.normal(mean, 1), runs=4)
        report, stored = call(stored, chance=ours)
        assert update_learnings(tmp_path / "l.yaml", partial(call, chance=theirs)) == report
    assert report.baseline.allowance > 0
