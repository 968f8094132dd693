"""Exit 2, one message that names the cause and the fix, no traceback, and nothing changed."""

import shutil

import pytest

from tests.support import Project

DIFF = "--- a/brief.sh\n+++ b/brief.sh\n@@ -1 +1 @@\n-echo other\n+answer\n"


def refused(project, *args, **options):
    done = project.cli(*args, **options)
    assert (done.returncode, done.stdout, len(done.stderr.splitlines())) == (2, "", 1), done.stderr
    assert not (project.root / ".climb").exists()
    return done.stderr


@pytest.mark.parametrize(
    ("keys", "args", "said"),
    [
        ({"jbos": 2}, [], "climb.yaml:1: unknown key `jbos`. Did you mean `jobs`?"),
        ({"jobs": 0}, [], "`jobs` must be a whole number (at least 1"),
        ({"run": "sh agent.sh | tee log"}, [], "Write: sh -c 'sh agent.sh | tee log'"),
        ({"workflow": "gone.yaml"}, [], "gone.yaml is not there. Check `workflow:`"),
        ({"workflow": "x.diff"}, [], "x.diff is not committed. Commit it first"),
        ({"tasks": {"tuning": ["a"]}}, [], "no held-out task. Add one"),
        ({"tasks": {"tuning": ["a"], "held_out": ["a"]}}, [], "appears twice"),
        ({"env_file": ".env"}, [], ".env: No such file"),
        ({}, ["x.diff"], "x.diff does not apply to HEAD"),
        ({}, ["none.diff"], "Cannot read none.diff"),
        ({}, ["-"], "The change is empty"),
        ({}, ["--from", "nowhere"], "`nowhere` names no commit"),
        ({}, ["--base", "HEAD"], "The change is empty"),
        ({}, ["--only", "agent.sh"], "matches no edit"),
        ({}, ["x.diff", "--from", "main"], "Give one of"),
        ({}, ["--max-usd", "nan"], "must be a number"),
        ({}, ["--cluster", "nonsense"], "is not a cluster's address"),
        (
            {"cluster": {"address": "tcp://127.0.0.1:1", "env": ["NEVER_SET"]}},
            [],
            "NEVER_SET, which is not set",
        ),
    ],
)
def test_run(project, keys, args, said):
    project.versions(**keys).write({"x.diff": DIFF})
    before = project.state()
    assert said in refused(project, "run", *args)
    assert project.state() == before


def test_an_empty_change(project):
    project.versions().commit()
    assert "The change is empty: no tracked file has uncommitted edits" in refused(project, "run")


def test_no_commit_no_repository_and_no_config(tmp_path):
    project = Project(tmp_path / "new")
    assert "Run `climbtui init`" in refused(project, "run")
    project.configure()
    assert "no commit yet. Commit the workflow" in refused(project, "run")
    shutil.rmtree(project.root / ".git")
    assert "not in a git repository. Run `git init`" in refused(project, "run")


@pytest.mark.parametrize("command", ["show", "approve", "reject", "resume"])
def test_no_climbs(project, command):
    assert "no climbs here yet" in refused(project.versions(), command, "last")


def test_a_bad_cluster_on_resume_is_not_remembered(project):
    project.versions(budget={"runs": 2}).climb()
    assert project.cli("resume", "last", "--cluster", "nonsense").returncode == 2
    assert project.resume(max_runs=18).verdict == "keep"
