"""The helpers, as a user's own program calls them, from a Python that has no climbtui installed."""

import os
import venv

import pytest

from climbtui import Recorder

PYTHON = """
import os
from climbtui import Recorder
record = Recorder()
assert record.check("tests", ["true"]) and not record.check("lint", ["false"], optional=True)
record.skip("docs", when="docs changed")
record.cost(0.25)
record.cost(model="mine", input_tokens=1_000_000, output_tokens=0)
record.cost()
record.round("tests failed")
record.score(0.5)
print(eval(os.environ["CLIMB_TASK"]))
"""
SHELL = """
climbtui record check tests -- true && ! climbtui record check lint --optional -- false || exit
climbtui record skip docs --when "docs changed"
climbtui record cost 0.25
climbtui record cost --model mine --input-tokens 1000000
climbtui record cost
climbtui record round "tests failed"
climbtui record score 0.5
answer
"""


@pytest.mark.parametrize("brief", ["python program.py", SHELL], ids=["python", "shell"])
def test_each_helper_reaches_the_report(project, outside, monkeypatch, brief):
    venv.create(outside / "bare", symlinks=True)
    monkeypatch.setenv("PATH", f"{outside}/bare/bin:{os.defpath}")
    tasks, prices = {"tuning": ["1 + 1"], "held_out": "none"}, {"mine": {"input": 2, "output": 9}}
    project.versions(
        brief, brief + " #", {"program.py": PYTHON}, tasks=tasks, prices=prices, rule="means", runs=1
    )
    report = project.climb()
    stats = report.sets[0].candidate
    assert (stats.mean_score, stats.mean_rounds, stats.mean_usd, stats.unknown_cost_calls) == (
        0.5,
        2,
        2.25,
        1,
    )
    assert {"tests (true)", "lint (false)"} <= {kept.label for kept in report.kept}


def test_outside_a_climb_a_check_still_runs():
    assert [Recorder().check("t", test) for test in (["true"], ["false"], 1 == 2)] == [True, False, False]
    with pytest.raises(TypeError, match="list of arguments"):
        Recorder().check("t", "false")
