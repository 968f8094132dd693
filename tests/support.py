"""Real repositories for the tests, and the real command to run in them."""

import json
import os
import shutil
import subprocess
import sys
import time
from contextlib import chdir
from pathlib import Path

import yaml

import climbtui
from climbtui.store.climbs import Store

ROOT = Path(__file__).parents[1]
CLIMBTUI = [sys.executable, "-m", "climbtui"]

# A quick `run:` program. What it does is in brief.sh, which may call these functions.
AGENT = r"""
event() { printf '%s\n' "$1" >> "$CLIMB_EVENTS"; }
check() { event "{\"kind\":\"condition:result\",\"label\":\"$1\",\"result\":{\"met\":${2:-true}}}"; }
cost() { event "{\"kind\":\"engine:usage\",\"cost\":{\"kind\":\"reported\",\"usd\":$1}}"; }
answer() { echo $(($CLIMB_TASK)); }
. ./brief.sh
"""
WRONG, RIGHT = "echo wrong", "answer"
SUMS = {
    "tuning": [{"task": "2 + 3", "expect": "5"}, {"task": "4 + 4", "expect": "8"}],
    "held_out": [{"task": "10 + 7", "expect": "17"}],
}


class Project:
    def __init__(self, root):
        self.root = root
        root.mkdir(parents=True, exist_ok=True)
        if not (root / ".git").exists():
            self.git("init", "-q", "-b", "main")

    @classmethod
    def of_example(cls, name, root):
        """A copy of one of examples/, committed."""
        shutil.copytree(
            ROOT / "examples" / name, root, ignore=shutil.ignore_patterns(".climb", "__pycache__")
        )
        project = cls(root)
        project.commit()
        return project

    def git(self, *args, stdin=None):
        done = subprocess.run(
            ["git", *map(str, args)], cwd=self.root, input=stdin, capture_output=True, text=True
        )
        assert done.returncode == 0, done.stderr
        return done.stdout.rstrip("\n")

    def write(self, files):
        for name, content in files.items():
            path = self.root / name
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_bytes(content if isinstance(content, bytes) else content.encode())

    def read(self, name):
        return (self.root / name).read_text()

    def commit(self, files=None, message="Work"):
        self.write(files or {})
        self.git("add", "-A")
        self.git("commit", "-q", "--allow-empty", "--no-verify", "-m", message)
        return self.head

    @property
    def head(self):
        return self.git("rev-parse", "HEAD")

    def configure(self, **keys):
        """Write climb.yaml for the sums, with `keys` laid over it. A key set to None is left out."""
        config = {"workflow": "agent.sh", "run": "sh agent.sh", "tasks": SUMS, "seed": 1} | keys
        self.write({"climb.yaml": yaml.safe_dump({k: v for k, v in config.items() if v is not None})})

    def versions(self, baseline=WRONG, candidate=RIGHT, files=None, **keys):
        """Commit one brief.sh and leave the other as the uncommitted edit. By default that is a keep."""
        self.configure(**keys)
        self.commit({"agent.sh": AGENT, "brief.sh": f"{baseline}\n", **(files or {})})
        self.write({"brief.sh": f"{candidate}\n"})
        return self

    def take_diff(self, *options):
        """The uncommitted edits as a diff, with the files put back as committed."""
        self.git("add", "-A")
        diff = subprocess.run(
            ["git", "diff", "--cached", *options], cwd=self.root, capture_output=True
        ).stdout
        self.git("reset", "-q", "--hard")
        return diff

    def hook(self, name, script):
        self.write({f".git/hooks/{name}": f"#!/bin/sh\n{script}\n"})
        (self.root / ".git/hooks" / name).chmod(0o755)

    def climb(self, **arguments):
        """A climb through the Python API, in this process."""
        with chdir(self.root):
            return climbtui.climb(**arguments)

    def resume(self, **arguments):
        return climbtui.resume("last", folder=self.root, **arguments)

    @property
    def last(self):
        return Store(self.root).find("last")

    def cli(self, *args, stdin="", env=None, cwd="."):
        """The real command, with no terminal."""
        return subprocess.run(
            [*CLIMBTUI, *map(str, args)],
            cwd=self.root / cwd,
            input=stdin,
            env=os.environ | (env or {}),
            capture_output=True,
            text=True,
        )

    def json(self, *args, status, **options):
        """The report that a command prints with --json, once its exit status is as expected."""
        done = self.cli(*args, "--json", **options)
        assert done.returncode == status, done.stderr + done.stdout
        return json.loads(done.stdout)

    def start(self, *args):
        """The real command, left running in a process group of its own."""
        streams = {"stdin": subprocess.DEVNULL, "stdout": subprocess.PIPE, "stderr": subprocess.PIPE}
        return subprocess.Popen(
            [*CLIMBTUI, *args], cwd=self.root, text=True, start_new_session=True, **streams
        )

    def state(self):
        """All of the user's that a climb must leave alone: files, index, refs, stash and config."""
        files = {
            str(path.relative_to(self.root)): (path.is_file() and path.read_bytes(), path.lstat().st_mode)
            for path in self.root.rglob("*")
            if not {".git", ".climb"} & set(path.relative_to(self.root).parts)
        }
        questions = (
            "ls-files --stage",
            "for-each-ref",
            "stash list",
            "config --local --list",
            "worktree list",
        )
        return files, *(self.git(*question.split()) for question in questions)


def events_of(report, cell):
    return [json.loads(line) for line in (Path(report.records) / cell.record).read_text().splitlines()]


def wait_for(condition, seconds=60):
    deadline = time.monotonic() + seconds
    while not (found := condition()):
        assert time.monotonic() < deadline, "it never happened"
        time.sleep(0.02)
    return found
