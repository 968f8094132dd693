"""Repositories as people have them."""

import shutil
import subprocess

import pytest

from climbtui.base.errors import BadInput
from tests.support import AGENT, WRONG, Project

AUTO = {"mode": "auto", "auto": {"files": ["**"]}, "rule": "means", "runs": 1}
LOCAL = ("-c", "protocol.file.allow=always")


def commits_cleanly(project, **arguments):
    report = project.climb(**arguments)
    assert (report.outcome, report.commit) == ("committed", project.head), (
        report.commit_error or report.reason
    )
    assert project.git("rev-parse", "HEAD^{tree}") == report.candidate_tree
    assert project.git("status", "--porcelain") == ""


def test_a_submodule_is_there_at_its_recorded_commit(project, tmp_path):
    library = Project(tmp_path / "library")
    library.commit({"word": "recorded"})
    project.git(*LOCAL, "submodule", "add", "-q", library.root, "lib")
    candidate = (
        'grep -q recorded lib/word && [ -z "$(git status --porcelain)" ] && answer; git -C lib branch leak'
    )
    project.versions(WRONG, candidate, **AUTO)
    commits_cleanly(project, change=project.take_diff())
    assert "leak" not in project.git("-C", "lib", "branch")


@pytest.mark.skipif(not shutil.which("git-lfs"), reason="git-lfs is not installed")
def test_lfs_files_hold_their_content(project):
    project.git("lfs", "install", "--local")
    project.git("lfs", "track", "*.bin")
    project.versions(
        WRONG,
        "grep -q new data.bin && grep -q same other.bin && answer",
        files={"data.bin": "old", "other.bin": "same"},
        **AUTO,
    )
    project.write({"data.bin": "new"})
    commits_cleanly(project, change=project.take_diff())
    assert (project.read("data.bin"), project.git("show", "HEAD:data.bin")[:7]) == ("new", "version")


def test_a_linked_work_tree(project, tmp_path):
    diff, base = project.versions(**AUTO).take_diff(), project.head
    project.git("worktree", "add", "-q", tmp_path / "linked")
    commits_cleanly(Project(tmp_path / "linked"), change=diff)
    assert (project.head, project.git("status", "--porcelain")) == (base, "")


@pytest.mark.parametrize("history", [False, True])
def test_a_shallow_clone(project, tmp_path, history):
    project.commit()
    diff = project.versions(WRONG, "git log >/dev/null && answer", history=history, **AUTO).take_diff()
    project.git(*LOCAL, "clone", "-q", "--depth=1", f"file://{project.root}", tmp_path / "shallow")
    commits_cleanly(Project(tmp_path / "shallow"), change=diff)


@pytest.mark.parametrize("as_diff", [False, True])
def test_a_sparse_checkout_is_measured_whole_and_stays_sparse(project, as_diff):
    project.versions(
        WRONG, "[ -e far/a ] && answer", files={"far/a": "a\n", "far/b": "b\n", "near/a": ""}, **AUTO
    )
    project.write({"far/b": "changed\n"} if as_diff else {})
    change = project.take_diff() if as_diff else None
    project.git("sparse-checkout", "set", "--sparse-index", "near")
    commits_cleanly(project, change=change)
    assert not (project.root / "far/a").exists()
    assert project.git("show", "HEAD:far/a") == "a"


def test_a_detached_head(project):
    base = project.versions(**AUTO).head
    project.git("switch", "-q", "--detach")
    commits_cleanly(project)
    assert project.git("rev-parse", "main") == base


@pytest.mark.parametrize("as_diff", [False, True])
def test_autocrlf(project, as_diff):
    project.git("config", "core.autocrlf", "true")
    files = {".gitattributes": "*.sh eol=lf\r\n", "p.txt": "a\r\nb\r\n"}
    project.versions(WRONG, '[ -z "$(git status --porcelain)" ] && answer', files=files, **AUTO).write(
        {"p.txt": "a\r\nc\r\n"}
    )
    commits_cleanly(project, change=project.take_diff() if as_diff else None)
    assert ((project.root / "p.txt").read_bytes(), project.git("cat-file", "-s", "HEAD:p.txt")) == (
        b"a\r\nc\r\n",
        "4",
    )


@pytest.mark.skipif(not shutil.which("ssh-keygen"), reason="ssh-keygen is not installed")
def test_signed_commits(project, outside):
    project.versions(**AUTO)
    subprocess.run(["ssh-keygen", "-q", "-t", "ed25519", "-N", "", "-f", outside / "key"], check=True)
    for key, value in {
        "gpg.format": "ssh",
        "user.signingKey": outside / "key",
        "commit.gpgSign": "true",
    }.items():
        project.git("config", key, value)
    commits_cleanly(project)
    assert "BEGIN SSH SIGNATURE" in project.git("cat-file", "commit", "HEAD")


def test_sha256(tmp_path):
    subprocess.run(["git", "init", "-q", "--object-format=sha256", tmp_path / "new"], check=True)
    commits_cleanly(Project(tmp_path / "new").versions(WRONG, "git log >/dev/null && answer", **AUTO))


def test_a_config_in_a_subfolder_and_paths_with_spaces_and_accents(tmp_path):
    project, folder = Project(tmp_path / "mon dépôt: [1]"), "évals & [tests]"
    project.configure(**AUTO)
    config = project.read("climb.yaml")
    (project.root / "climb.yaml").unlink()
    project.commit({f"{folder}/climb.yaml": config, f"{folder}/agent.sh": AGENT, f"{folder}/brief.sh": WRONG})
    project.write({f"{folder}/brief.sh": "[ ! -e climb.yaml ] && touch 'é t' && answer"})
    commits_cleanly(project, config=f"{folder}/climb.yaml")
    assert (project.root / folder / ".climb").is_dir()


@pytest.mark.parametrize("operation", ["merge", "rebase", "cherry-pick"])
def test_an_operation_under_way_gets_a_clear_refusal(project, operation):
    project.versions().git("switch", "-qc", "other")
    project.commit()
    project.git("switch", "-q", "main")
    project.commit({"brief.sh": "conflict"})
    subprocess.run(["git", operation, "other"], cwd=project.root, capture_output=True)
    with pytest.raises(BadInput, match=f"git {operation} --abort"):
        project.climb()
