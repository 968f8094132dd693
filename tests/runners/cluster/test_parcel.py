"""What a worker makes of a parcel, with the user's repository out of its reach."""

import os
import threading

import pytest

from climbtui.base.errors import BadInput
from climbtui.engine.begin import begin_climb
from climbtui.engine.request import ClimbRequest
from climbtui.records.run_id import RunId
from climbtui.repo.git import Git
from climbtui.runners.bench import Materials
from climbtui.runners.cluster import parcel
from climbtui.runners.contract import Order
from climbtui.runners.local import local_runner
from tests.support import SUMS, Project


def packed(project):
    climb = begin_climb(ClimbRequest(project.root / "climb.yaml"))
    before = project.state()
    data = parcel.pack(Materials(climb.manifest(), Git(project.root), climb.yardstick_folder, os.environ))
    assert project.state() == before
    return data


@pytest.fixture
def arrived(tmp_path):
    def unpack(project, **variables):
        data = packed(project)
        project.root.rename(tmp_path / "out-of-reach")
        return parcel.unpack(data, tmp_path / "worker", os.environ | variables)

    return unpack


def run(materials, version="candidate", task=0):
    """Its output and its score."""
    events = []
    with local_runner(materials) as runner:
        runner.run(Order(RunId(task, 1, version), events.append, lambda _: None, threading.Event()))
    return events[-2].get("output", "").strip(), events[-1]["score"]


def test_both_versions_travel_but_no_history_untracked_file_or_variable(project, arrived, monkeypatch):
    monkeypatch.setenv("SOME_KEY", "not-for-the-parcel")
    old = project.commit({"old.txt": "deleted since"})
    project.git("rm", "-q", "old.txt")
    project.versions().write({"notes.txt": "not-for-the-parcel"})
    assert b"not-for-the-parcel" not in packed(project)
    materials = arrived(project)
    assert (run(materials, "baseline"), run(materials)) == (("wrong", 0), ("5", 1))
    assert materials.git.maybe("cat-file", "-e", old) is None
    assert materials.git.maybe("cat-file", "-e", f"{materials.manifest.tree}:notes.txt") is None


@pytest.mark.parametrize(("depth", "commits"), [([], "4"), (["--depth=2"], "3")])
def test_history_travels_when_asked_for_even_from_a_shallow_clone(project, arrived, tmp_path, depth, commits):
    project.commit(), project.commit(), project.versions(history=True)
    project.git("clone", "-q", *depth, project.root.as_uri(), tmp_path / "clone")
    clone = Project(tmp_path / "clone")
    clone.write({"brief.sh": "git rev-list --count HEAD"})
    assert run(arrived(clone))[0] == commits


def test_start_revisions_folders_and_the_scorer_travel(project, arrived):
    old = project.commit({"data.txt": "0.25"})
    tuning = [{"task": "a", "start": old}, {"task": "b", "start": "starts/b"}]
    files = {"data.txt": "0"}
    project.versions(
        candidate="cat data.txt", files=files, tasks=SUMS | {"tuning": tuning}, score="python s.py"
    )
    project.write({"starts/b/data.txt": "0.5", "s.py": "import json; print(json.loads(input())['output'])"})
    materials = arrived(project)
    assert [run(materials, task=task)[1] for task in (0, 1)] == [0.25, 0.5]


def test_a_submodule_travels(project, arrived, tmp_path):
    library = Project(tmp_path / "library")
    library.commit({"word.txt": "inside"})
    project.git("-c", "protocol.file.allow=always", "submodule", "add", "-q", library.root, "vendor/lib")
    assert run(arrived(project.versions(candidate="cat vendor/lib/word.txt")))[0] == "inside"


def test_a_sha256_repository_and_its_line_ends_travel(arrived, tmp_path, project):
    project.git("init", "-q", "--object-format=sha256", tmp_path / "new")
    new = Project(tmp_path / "new")
    new.git("config", "core.eol", "crlf")
    new.write({".git/info/attributes": "*.txt text\n"})
    assert run(arrived(new.versions(candidate="wc -c < a.txt", files={"a.txt": "a\n"})))[0] == "3"


def test_paths_into_the_users_repository_lead_to_the_checkout(project, arrived):
    project.write({"bin/tool": "#!/bin/sh\necho 5\n"})
    (project.root / "bin/tool").chmod(0o755)
    project.versions(candidate="tool", run=["sh", f"{project.root}/agent.sh"])
    assert run(arrived(project, PATH=f"{project.root}/bin:{os.environ['PATH']}")) == ("5", 1)


def test_a_filtered_file_is_refused_unless_hidden(project, arrived):
    project.git("config", "filter.lfs.smudge", "cat")
    project.versions(files={".gitattributes": "*.bin filter=lfs\n", "data/big.bin": "a pointer"})
    with pytest.raises(BadInput, match=r"data/big\.bin goes through git's `lfs` filter"):
        packed(project)
    project.configure(hide=["data"])
    assert run(arrived(project)) == ("5", 1)


def test_a_scorer_outside_the_repository_is_refused(project, outside):
    (outside / "score.sh").write_text("echo 1")
    with pytest.raises(BadInput, match=r"score\.sh cannot travel"):
        packed(project.versions(score=f"sh {outside}/score.sh"))


def test_a_parcel_over_the_limit_is_refused(project, monkeypatch):
    monkeypatch.setattr(parcel, "PARCEL_LIMIT", 100)
    with pytest.raises(BadInput, match="over a cluster's limit"):
        packed(project.versions())
