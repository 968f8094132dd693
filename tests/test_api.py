import runpy
import sys
import threading

import pytest

import climbtui
from tests.support import SUMS

QUICK = {"tasks": SUMS, "rule": "means", "runs": 1}
FLOW = """
def job(task):
    import helper  # late, when both versions are loaded
    return helper.answer(task)
"""


@pytest.fixture
def flow(project):
    """No climb.yaml. The change is to a module that the workflow file imports."""
    project.commit({"flows/flow.py": FLOW, "flows/helper.py": "def answer(task): return 'wrong'\n"})
    project.write({"flows/helper.py": "def answer(task): return eval(task)\n"})
    return project


def load(file, task):
    def job(folder, recorder):
        recorder.check("own copy", file.parent == folder)
        recorder.cost(0.01)
        return str(runpy.run_path(str(file))["job"](task["task"]))

    return job


def test_load_gets_each_versions_own_file_and_their_modules_never_mix(flow, monkeypatch):
    monkeypatch.syspath_prepend(flow.root / "flows")
    report = flow.climb(file="flows/flow.py", load=load, mode="auto", auto={"files": ["helper.py"]}, **QUICK)
    assert (report.outcome, report.usd, report.kept[0].label) == ("committed", 0.06, "own copy")
    assert report["tasks"][0]["baseline"]["mean_score"] == 0
    assert "helper" not in sys.modules
    assert climbtui.format_report(report) + "\n" == flow.cli("show", "last", cwd="flows").stdout


def test_load_may_return_a_command_and_score_may_be_a_function(flow):
    def command(file, task):
        return [sys.executable, "-c", "import sys, flow; print(flow.job(sys.argv[1]))", task["task"]]

    report = flow.climb(
        file="flows/flow.py", load=command, score=lambda run: 0.9 if run["facts"]["passed"] else 0.2, **QUICK
    )
    assert (report.sets[0].baseline.mean_score, report.sets[0].candidate.mean_score) == (0.2, 0.9)


def test_a_job_that_hangs_times_out_and_one_that_raises_fails(flow):
    def hanging(file, task):
        return lambda folder, recorder: __import__("time").sleep(600) if task["task"] == "2 + 3" else 1 / 0

    report = flow.climb(file="flows/flow.py", load=hanging, timeout=4, **QUICK)
    assert {cell.detail for cell in report.cells} == {
        "timed out after 4 s",
        "exit 1: ZeroDivisionError: division by zero",
    }


def test_a_load_that_fails_leaves_a_climb_that_only_python_can_resume(flow):
    report = flow.climb(file="flows/flow.py", load=lambda file, task: {}["key"], jobs=1, **QUICK)
    assert (report.verdict, "KeyError" in report.failed.error) == ("unfinished", True)
    assert "climbtui.resume(" in flow.cli("resume", "last", cwd="flows").stderr
    assert climbtui.resume(report.id, folder=flow.root / "flows", load=load).verdict == "keep"


def test_a_load_that_cannot_be_sent_is_bad_input(flow):
    lock = threading.Lock()
    with pytest.raises(climbtui.BadInput, match="Make clients, locks and open files inside it"):
        flow.climb(file="flows/flow.py", load=lambda file, task: lock, **QUICK)


@pytest.mark.parametrize(("answer", "outcome"), [(True, "committed"), (False, "rejected"), (None, "pending")])
def test_approve_gets_the_comparison_the_diff_and_the_reasons(project, answer, outcome):
    asked = []
    diff = project.versions().take_diff().decode()
    report = project.climb(
        change=diff, mode="auto", approve=lambda request: asked.append(request) or answer, **QUICK
    )
    [request] = asked
    assert ("100%" in request.comparison, "+answer" in request.diff, len(request.reasons)) == (True, True, 1)
    assert report.outcome == outcome


def test_an_answer_that_is_only_truthy_commits_nothing(project):
    base = project.versions().head
    with pytest.raises(TypeError, match="True, False or None"):
        project.climb(approve=lambda request: "no", **QUICK)
    assert project.head == base


def test_an_unknown_keyword_is_checked_as_climb_yaml_is(project):
    with pytest.raises(climbtui.BadInput, match="Did you mean `budget`"):
        project.versions().climb(budgte={"runs": 3})
