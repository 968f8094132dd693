import pytest

from climbtui.base.errors import BadInput
from climbtui.starters.demo import make_demo
from tests.support import Project


def test_the_demo_is_kept_and_committed_whatever_the_users_git_settings(tmp_path, monkeypatch):
    (hook := tmp_path / "pre-commit").write_text("#!/bin/sh\nexit 1\n")
    hook.chmod(0o755)
    (tmp_path / "ignore").write_text("*.md\n")
    (tmp_path / "config").write_text(
        f"[commit]\ngpgSign = true\n[core]\nhooksPath = {tmp_path}\nexcludesFile = {tmp_path}/ignore\n"
    )
    monkeypatch.setenv("GIT_CONFIG_GLOBAL", str(tmp_path / "config"))
    project = Project(make_demo(tmp_path / "demo").parent)
    assert project.git("status", "--porcelain") == " M reply.md"

    report = project.climb(jobs=12, approve=lambda request: True)

    assert (report.verdict, report.outcome, report.needs_person) == ("keep", "committed", [])
    assert {kept.kind for kept in report.kept} == {"check", "review", "reviewer"}
    assert 0 < report.sets[0].baseline.pass_rate < report.sets[0].candidate.pass_rate
    assert report.usd > 0


def test_the_demo_needs_an_empty_folder(tmp_path):
    (tmp_path / "mine").write_text("")
    with pytest.raises(BadInput, match="not empty"):
        make_demo(tmp_path)
    assert [path.name for path in tmp_path.iterdir()] == ["mine"]
