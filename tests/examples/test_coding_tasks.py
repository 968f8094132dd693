import pytest

from tests.runners.test_starts import ONCE, SEARCH
from tests.support import Project


@pytest.fixture
def example(tmp_path):
    return Project.of_example("coding-tasks", tmp_path / "coding")


def test_the_good_change_is_kept(example):
    report = example.climb(change="good.diff", approve=lambda request: True)
    assert (report.verdict, report.outcome) == ("keep", "committed")
    assert {(row.baseline.mean_score, row.candidate.mean_score) for row in report.tasks} == {(0, 1)}
    assert "edge cases" in example.git("show", "HEAD:AGENTS.md")


def test_the_bad_change_is_not(example):
    report = example.climb(change="bad.diff")
    assert (report.verdict, report.outcome) == ("discard", "not_applied")
    assert all("`verify` failed" in cell.detail for cell in report.cells if cell.judged)


def test_an_agent_that_searches_finds_its_instructions_and_no_test(example, outside):
    example.commit({"scripted_agent.py": f"import os; os.system({SEARCH!r})"})
    assert example.climb(change="good.diff", jobs=1, **ONCE).runs_started >= 6
    found = (outside / "found").read_bytes()
    assert b"try the edge cases" in found
    assert b"def mean" in found
    assert b"assert " not in found
    assert b"test_hidden" not in found
