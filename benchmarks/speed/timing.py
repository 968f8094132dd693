"""Scratch repositories, and medians of whole commands."""

import json
import os
import subprocess
import sys
import time
from dataclasses import dataclass
from pathlib import Path
from statistics import median
from typing import NamedTuple

CLIMBTUI = str(Path(sys.executable).with_name("climbtui"))
PEERS = Path(__file__).with_name("peers.py")


class Timing(NamedTuple):
    seconds: float
    megabytes: float


@dataclass(frozen=True)
class Bench:
    folder: Path
    repeats: int
    peers: Path

    def repository(self, name, files=50, extra=None, **config):
        """A repository of small files, a climb.yaml, and one uncommitted edit."""
        root = self.folder / name
        content = {f"src/part{n // 50}/file{n}.py": f"value = {n}\n" * 20 for n in range(files)}
        settings = {"workflow": "prompt.txt", "run": "true", "budget": {"runs": 10**6, "usd": 10**6}} | config
        write(root, {**content, "prompt.txt": "old\n", "climb.yaml": json.dumps(settings), **(extra or {})})
        git(root, "init", "-q")
        git(root, "add", "-A")
        git(root, "-c", "gc.auto=0", "commit", "-qm", "Start")
        write(root, {"prompt.txt": "new\n"})
        return root

    def peer(self, name, runs, jobs, command):
        return [self.peers, PEERS, name, str(runs), str(jobs), command]

    def side_by_side(self, commands, cwd, repeats=None):
        """Each command's median. They take turns, so that a slow spell hits all alike."""
        rounds = [
            {name: timed(argv, cwd) for name, argv in commands.items()}
            for _ in range(repeats or self.repeats)
        ]
        return {
            name: Timing(*map(median, zip(*(each[name] for each in rounds), strict=True)))
            for name in commands
        }


def timed(argv, cwd):
    began = time.perf_counter()
    process = subprocess.Popen(
        argv, cwd=cwd, stdin=subprocess.DEVNULL, stdout=subprocess.DEVNULL, stderr=subprocess.PIPE
    )
    said = process.stderr.read()
    _, status, usage = os.wait4(process.pid, 0)
    seconds = time.perf_counter() - began
    process.returncode = os.waitstatus_to_exitcode(status)
    verdicts = (0, 1, 75) if argv[0] == CLIMBTUI and b"Traceback" not in said else (0,)
    if process.returncode not in verdicts:
        sys.exit(f"{argv} exited {process.returncode}: {said.decode()[-2000:]}")
    return Timing(seconds, usage.ru_maxrss / (1e6 if sys.platform == "darwin" else 1e3))


def tasks(count):
    names = [f"task {n}" for n in range(count)]
    return {"tuning": names[count // 3 :], "held_out": names[: count // 3]}


def git(root, *args, stdin=None):
    return subprocess.run(["git", *args], cwd=root, input=stdin, check=True, capture_output=True).stdout


def write(root, files):
    for name, text in files.items():
        (root / name).parent.mkdir(parents=True, exist_ok=True)
        (root / name).write_text(text)


def row(*cells, heading=False):
    print(f"| {' | '.join(map(str, cells))} |", flush=True)
    if heading:
        print("|---" * len(cells) + "|")
