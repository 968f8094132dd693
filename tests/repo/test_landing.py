"""The commit."""

import os
import signal
import subprocess

import pytest

from climbtui.engine.answer import approve
from tests.support import WRONG, wait_for

QUICK = {"rule": "means", "runs": 1}
AUTO = {"mode": "auto", "auto": {"files": ["**"]}, **QUICK}


@pytest.fixture
def pending(project):
    """A keep from a diff that edits, adds and deletes, beside unrelated work of every kind."""
    others = {"staged": "old\n", "edited": "old\n", "clean": "old\n", "old/gone": "x\n"}
    project.versions(files=others, **QUICK).write({"new/deep/file": "new\n"})
    project.git("rm", "-q", "old/gone")
    diff = project.take_diff()
    project.write({"staged": "staged\n", "added": "added\n"})
    project.git("add", "staged", "added")
    project.write({"staged": "staged, then edited\n", "edited": "edited\r\n", "untracked": "mine\n"})
    assert project.climb(change=diff).outcome == "pending"
    return project


def test_one_commit_holds_the_touched_files_and_nothing_else(pending):
    base, status = pending.head, pending.git("status", "--porcelain")
    report = approve(pending.last)
    assert (report.commit, pending.git("rev-parse", "HEAD^")) == (pending.head, base)
    assert pending.git("rev-parse", "HEAD^{tree}") == report.candidate_tree
    assert pending.git("show", "--name-status", "--format=") == "M\tbrief.sh\nA\tnew/deep/file\nD\told/gone"
    assert pending.git("status", "--porcelain") == status
    assert (pending.git("show", ":staged"), pending.read("staged")) == ("staged", "staged, then edited\n")
    assert not (pending.root / "old").exists()


def test_the_message_holds_the_comparison_the_reason_and_the_id_but_no_absolute_path(project):
    tasks = {
        "tuning": [{"task": f"read {project.root}/a.txt", "expect": "ok"}],
        "held_out": [{"task": "b", "expect": "ok"}],
    }
    report = project.versions(WRONG, "echo ok", tasks=tasks, **AUTO).climb()
    subject, body = project.git("log", "-1", "--format=%B").split("\n\n", 1)
    assert subject == "feat(workflow): improve agent.sh, tuning score 0.00 to 1.00"
    assert all(part in body for part in (report.reason, report.id, "candidate", "100%", "read …/a.txt"))
    assert str(project.root)[:5] not in body


def test_the_hooks_run_and_see_just_this_change(pending, outside):
    pending.hook("pre-commit", "git diff --cached --name-only > $OUT/seen")
    pending.hook("commit-msg", 'echo "Signed-off-by: Hook" >> "$1"')
    pending.hook("post-commit", "git rev-parse HEAD > $OUT/after")
    approve(pending.last)
    assert (outside / "seen").read_text().split() == ["brief.sh", "new/deep/file", "old/gone"]
    assert pending.git("log", "-1", "--format=%B").endswith("Signed-off-by: Hook")
    assert (outside / "after").read_text().strip() == pending.head


@pytest.mark.parametrize(
    ("hook", "script", "said"),
    [
        ("pre-commit", "echo lint failed; exit 1", "lint failed"),
        ("commit-msg", "echo bad subject >&2; exit 1", "bad subject"),
        ("pre-commit", "echo '# tidy' >> brief.sh", "+# tidy"),
        ("pre-commit", "echo '# tidy' >> brief.sh; git add brief.sh", "+# tidy"),
        ("pre-commit", "echo tidy > edited; echo tidy > clean; rm staged; exit 1", "+tidy"),
        ("pre-commit", "git add -A", "+mine"),
    ],
)
def test_a_hook_that_fails_or_rewrites_leaves_all_as_it_was_and_approve_can_try_again(
    pending, hook, script, said
):
    pending.hook(hook, script)
    before = pending.state()
    report = approve(pending.last)
    assert (report.outcome, report.commit, report.exit_status) == ("not_applied", None, 4)
    assert said in report.commit_error
    assert pending.state() == before
    assert approve(pending.last, verify=False).commit == pending.head


def test_a_failing_hook_in_automatic_mode_exits_4_and_keeps_the_users_edits(project):
    project.versions(**AUTO).hook("pre-commit", "echo x >> brief.sh; exit 1")
    before = project.state()
    assert project.json("run", status=4)["verdict"] == "keep"
    assert project.state() == before
    assert project.cli("approve", "last", "--no-verify").returncode == 0


def test_a_locked_index_fails_the_commit_and_changes_nothing(pending):
    before = pending.state()
    (pending.root / ".git/index.lock").touch()
    assert "index.lock" in approve(pending.last).commit_error
    (pending.root / ".git/index.lock").unlink()
    assert pending.state() == before


def test_a_commit_that_lands_mid_climb_is_not_measured_and_stops_ours(project, outside):
    lands = (
        f"mkdir $OUT/once 2>/dev/null && (cd {project.root}; "
        "echo late > late; git add late; git commit -qm late late)"
    )
    project.versions(f"{lands}; {WRONG}", "[ -e late ] || answer", jobs=1, **AUTO)
    base = project.head
    report = project.climb()
    assert (report.verdict, report.outcome, report.exit_status) == ("keep", "not_applied", 4)
    assert "--branch" in report.commit_error
    moved = project.head
    project.hook("pre-commit", "git diff --cached --name-only > $OUT/seen")
    assert project.cli("approve", "last", "--branch", "better").returncode == 0
    assert project.git("rev-parse", "HEAD", "better^", "better^{tree}").split() == [
        moved,
        base,
        report.candidate_tree,
    ]
    assert (outside / "seen").read_text() == "brief.sh\n"
    assert len(project.git("worktree", "list").splitlines()) == 1


@pytest.mark.parametrize(
    "meanwhile",
    [
        "git switch -qc other",
        "echo mine >> brief.sh",
        "echo '#' >> agent.sh",
        "mkdir -p new/deep; echo mine > new/deep/file",
        "echo mine > new",
        "echo mine >> brief.sh; git add brief.sh; git show HEAD:brief.sh > brief.sh",
        "git update-index --assume-unchanged brief.sh; echo mine >> brief.sh",
    ],
)
def test_nothing_is_applied_once_the_branch_or_a_file_has_changed(pending, meanwhile):
    subprocess.run(meanwhile, shell=True, cwd=pending.root, check=True)
    before = pending.state()
    assert approve(pending.last).outcome == "not_applied"
    assert pending.state() == before


def test_staging_the_measured_edits_meanwhile_does_no_harm(project):
    project.versions(**QUICK).climb()
    project.git("add", "brief.sh")
    assert approve(project.last).outcome == "committed"
    assert project.git("status", "--porcelain") == ""


def test_a_verdict_outlives_gits_pruning(pending):
    pending.git("gc", "-q", "--prune=now")
    assert approve(pending.last).outcome == "committed"


def test_a_branch_that_exists_is_never_moved(pending):
    before = pending.state()
    done = pending.cli("approve", "last", "--branch", "main")
    assert (done.returncode, pending.state()) == (2, before)


def test_two_approvals_at_once_make_one_commit(pending):
    pending.hook("pre-commit", "sleep 0.3")
    both = [pending.start("approve", "last") for _ in range(2)]
    assert sorted(process.communicate() and process.returncode for process in both) == [0, 2]
    assert pending.git("rev-list", "--count", "HEAD") == "2"


@pytest.mark.parametrize("options", [[], ["--branch", "better"]])
@pytest.mark.parametrize(("hook", "lands"), [("pre-commit", False), ("post-commit", True)])
def test_a_kill_during_the_commit_leaves_all_or_nothing_after_the_next_command(
    pending, outside, hook, lands, options
):
    pending.hook(hook, "touch $OUT/there; sleep 600")
    before, status = pending.state(), pending.git("status", "--porcelain")
    process = pending.start("approve", "last", *options)
    wait_for((outside / "there").exists)
    os.killpg(process.pid, signal.SIGKILL)
    process.communicate()
    report = pending.json("show", "last", status=0)
    assert report["outcome"] == ("committed" if lands else "pending")
    assert pending.git("status", "--porcelain") == status
    assert (pending.state() == before) != lands
    assert len(pending.git("worktree", "list").splitlines()) == 1


def test_resume_makes_an_automatic_commit_whose_hook_a_signal_ended(project, outside):
    project.versions(mode="auto", auto={"files": ["brief.sh"]})
    project.hook("pre-commit", "mkdir $OUT/once 2> /dev/null && kill -TERM 0; true")
    before = project.state()
    with project.start("run") as process:
        printed, _ = process.communicate()
    assert (process.returncode, "interrupted" in printed, project.state()) == (4, True, before)
    assert project.json("resume", "last", status=0)["commit"] == project.head
