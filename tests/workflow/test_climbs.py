"""Whole climbs of workflow files."""

import pytest

from benchmarks import no_op_refusals
from tests.support import events_of

WORKFLOW = """
name: sums
settings: settings.json
steps:
  - name: answer
    run: sh -c 'expr {{ task }} + {{ settings.add }}'
"""
CHECK = "  - {name: number, check: 'grep -q [0-9]'}\n"
APPROVAL = "  - {name: send, approval: Send it}\n"
TASKS = {
    "tuning": [{"task": "1", "expect": "2"}, {"task": "2", "expect": "3"}],
    "held_out": [{"task": "3", "expect": "4"}],
}


def versions(project, before, after, **keys):
    project.configure(workflow="sums.yaml", run=None, tasks=TASKS, jobs=1, **keys)
    project.commit({"sums.yaml": WORKFLOW + before, "settings.json": '{"add": 0}'})
    project.write({"sums.yaml": WORKFLOW + after, "settings.json": '{"add": 1}'})


def test_a_winner_that_drops_a_check_is_refused_after_the_first_pair(project):
    versions(project, CHECK, "")
    report = project.climb()
    assert (report.verdict, report.runs) == ("refused", 2)
    assert "sums/number: number (grep -q [0-9])" in {missing.label for missing in report.missing}


def test_a_setting_inside_auto_is_committed(project):
    auto = {"settings": {"file": "settings.json", "may": {"add": {"max": 1}}}}
    versions(project, CHECK + APPROVAL, CHECK + APPROVAL, mode="auto", auto=auto, answers={"send": True})
    report = project.climb()
    assert (report.verdict, report.outcome, report.needs_person) == ("keep", "committed", [])


def test_an_absolute_path_into_the_repository_leads_to_each_versions_own_file(project):
    project.configure(workflow="w.yaml", run=None, tasks=TASKS)
    workflow = f"name: w\nsteps: [{{name: a, run: [sh, '{project.root}/answer.sh']}}]"
    project.commit({"w.yaml": workflow, "answer.sh": "echo 0"})
    project.write({"answer.sh": "expr $CLIMB_TASK + 1"})
    assert project.climb().verdict == "keep"


def test_a_question_that_nobody_answers_pauses_the_climb(project):
    versions(project, APPROVAL, APPROVAL)
    report = project.climb()
    assert (report.verdict, report.exit_status) == ("unfinished", 75)


def test_a_mistake_in_the_candidates_workflow_is_placed(project):
    versions(project, CHECK, CHECK.replace("check:", "chek:"))
    done = project.cli("run")
    assert done.returncode == 4
    assert "sums.yaml:7: unknown key `steps.chek`. Did you mean `check`?" in " ".join(done.stdout.split())


@pytest.mark.parametrize("seed", [0, 1, 3, 5])
def test_a_change_that_does_nothing_is_not_refused(tmp_path, seed):
    report = no_op_refusals.climb(tmp_path, seed)
    assert report.verdict in ("keep", "discard", "inconclusive")
    records = [events_of(report, cell) for cell in report.cells if cell.judged]
    steps = [{event["label"] for event in record if event["kind"] == "job:start"} for record in records]
    assert {"late" in started for started in steps} == {True, False}
    assert {"sometimes" in started for started in steps if "review" in started} == {True, False}
