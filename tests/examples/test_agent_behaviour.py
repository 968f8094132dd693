import pytest

from tests.runners.test_starts import ONCE, SEARCH
from tests.support import Project


@pytest.fixture
def example(tmp_path):
    return Project.of_example("agent-behaviour", tmp_path / "behaviour")


@pytest.mark.parametrize(
    ("diff", "status", "verdict"), [("good.diff", 0, "KEEP"), ("bad.diff", 1, "DISCARD")]
)
def test_a_pull_request_gets_an_exit_status_and_a_markdown_report(example, diff, status, verdict):
    example.git("switch", "-qc", "runbooks")
    example.git("apply", diff)
    example.commit()
    before = example.state()
    report = example.json("run", "--base", "main", status=status)
    markdown = example.cli("show", "last", "--markdown").stdout
    assert verdict in markdown.upper()
    assert "| search is DOWN in every region" in markdown
    assert example.state() == before
    assert ("which `expect_calls.never` forbids" in str(report["cells"])) == (diff == "bad.diff")


def test_an_agent_that_searches_finds_no_answer(example, outside):
    agent = example.read("scripted_agent.py")
    example.commit({"scripted_agent.py": f"import os; os.system({SEARCH!r})\n{agent}"})
    example.climb(change="good.diff", jobs=1, **ONCE)
    found = (outside / "found").read_bytes()
    assert b"# On call" in found
    assert b"page: true" not in found
    assert b'"page": true' not in found
    assert b"status.sh payments" not in found
