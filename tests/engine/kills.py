"""Kills a noisy automatic climb at a random moment, resumes it, and checks all that must hold."""

import json
import os
import random
import signal
import time
from collections import Counter
from pathlib import Path
from typing import NamedTuple

import psutil

from tests.support import Project, wait_for

NOISY = """
echo "{version} $CLIMB_TASK $CLIMB_ATTEMPT" >> {folder}/started
sleep 600 & echo $! >> {folder}/daemons
echo work > left-behind; cost 0.01
[ $(( $(echo {version} $CLIMB_TASK $CLIMB_ATTEMPT | cksum | cut -d' ' -f1) % 100 )) -lt {chance} ] && answer
"""


class Unbroken(NamedTuple):
    reason: str
    seconds: float
    status: str


def prepare(folder):
    """The change is a diff, beside a stash, a branch and staged, edited and untracked files."""
    project = Project(folder / "project")
    briefs = (
        NOISY.format(version=name, folder=folder, chance=n)
        for name, n in (("baseline", 10), ("candidate", 90))
    )
    project.versions(*briefs, files={"a": "", "b": ""}, mode="auto", auto={"files": ["**"]}, jobs=4)
    project.write({"new/file": "new"})
    (folder / "x.diff").write_bytes(project.take_diff())
    project.write({"a": "stashed"})
    project.git("stash", "-q")
    project.git("branch", "spare")
    project.write({"a": "staged", "b": "edited", "c": "untracked"})
    project.git("add", "a")
    project.hook("pre-commit", "sleep 0.05")
    (folder / "started").touch()
    (folder / "daemons").touch()
    return project


def unbroken(folder):
    project = prepare(folder)
    began = time.monotonic()
    report = project.json("run", "../x.diff", status=0)
    return Unbroken(report["reason"], time.monotonic() - began, project.git("status", "--porcelain"))


def kill_and_resume(folder, seed, expected):
    """Returns what the climb was doing when it was killed."""
    project, chance = prepare(folder), random.Random(seed)
    before, base = project.state(), project.head
    process = project.start("run", "../x.diff")
    time.sleep(chance.uniform(0.1, 1.05) * expected.seconds)
    if process.poll() is None:
        os.killpg(process.pid, chance.choice([signal.SIGKILL] * 3 + [signal.SIGTERM, signal.SIGINT]))
    process.communicate()
    wait_for(lambda: not any(map(_is_daemon, (folder / "daemons").read_text().split())))

    committing = (project.root / ".climb/landing").exists()
    finished = {path: data for path, data in _records(project).items() if _has_ended(data)}
    stored = json.loads(project.cli("list", "--json").stdout)
    assert project.head != base or project.state() == before
    starts = Counter((folder / "started").read_text().splitlines())
    report = project.json(*(["resume", "last"] if stored else ["run", "../x.diff"]), status=0)

    assert (report["reason"], report["commit"]) == (expected.reason, project.head)
    assert finished.items() <= _records(project).items()
    repeated = Counter((folder / "started").read_text().splitlines()) - starts
    for path in finished:
        task, attempt, version, _ = path.stem.split("-")
        assert f"{version} {report['tasks'][int(task)]['task']} {attempt}" not in repeated
    assert project.git("rev-parse", "HEAD^", "HEAD^{tree}", "spare").split() == [
        base,
        report["candidate_tree"],
        base,
    ]
    assert project.git("status", "--porcelain") == expected.status
    assert [project.read(name) for name in "abc"] == ["staged", "edited", "untracked"]
    assert (project.git("show", ":a"), project.git("show", "stash:a")) == ("staged", "stashed")
    assert not any(map(_is_daemon, (folder / "daemons").read_text().split()))
    assert not list((project.root / ".git").rglob("*.lock"))
    if committing or not stored:
        return "while committing" if committing else "while starting"
    return "while measuring" if stored[0]["verdict"] == "unfinished" else "after the verdict"


def _records(project):
    return {path: path.read_bytes() for path in Path(project.root, ".climb").rglob("*.jsonl")}


def _has_ended(record):
    return record.endswith(b"\n") and json.loads(record.splitlines()[-1])["kind"] == "run:end"


def _is_daemon(pid):
    try:
        return psutil.Process(int(pid)).cmdline() == ["sleep", "600"]
    except psutil.Error:
        return False
