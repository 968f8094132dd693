"""What climbtui itself costs a run, on each real-suite example at its own size and at ten times that.

    python benchmarks/suites.py

Each climb is made by `rule: means`, so that ten times the tasks make ten times the runs. The time is the
processor's, least of three: in climbtui alone, and with git, `setup`, the scripted agent and `verify` too.
"""

import csv
import json
import resource
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

import yaml

EXAMPLES = Path(__file__).parents[1] / "examples"
RUNS = {"coding-tasks": 3, "agent-behaviour": 3, "support": 1}  # for each task and version


def grow(folder: Path, times: int) -> None:
    """Copy each task, with a start and hidden tests of its own."""
    for file in folder.glob("cases/*.yaml"):
        tasks = []
        for copy in range(times):
            for task in yaml.safe_load(file.read_text()):
                for field in task.keys() & {"start", "verify_files"}:
                    shutil.copytree(folder / task[field], folder / f"{task[field]}-{copy}")
                    task[field] += f"-{copy}"
                tasks.append(task | {"task": f"{task['task']} ({copy})"})
        file.write_text(yaml.safe_dump(tasks))
    for file in folder.glob("*.csv"):
        header, *rows = csv.reader(file.read_text().splitlines())
        copies = [
            [ticket, f"{text} ({copy})", answer] for copy in range(times) for ticket, text, answer in rows
        ]
        with file.open("w", newline="") as sheet:
            csv.writer(sheet).writerows([header, *copies])


def climb(runs: int) -> None:
    """In a process of its own, and once to warm up, so that imports are not counted."""
    import climbtui

    keys = {"change": "good.diff", "rule": "means", "runs": runs, "dry_run": True}
    climbtui.climb(**keys, budget={"runs": 2})
    before = _seconds()
    report = climbtui.climb(**keys, budget={"usd": 1000, "runs": 100_000})
    own, children = (now - then for now, then in zip(_seconds(), before, strict=True))
    memory = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1024
    made = report.runs_started
    print(json.dumps([1000 * own / made, 1000 * (own + children) / made, len(report.tasks), made, memory]))


def _seconds() -> list[float]:
    return [sum(resource.getrusage(who)[:2]) for who in (resource.RUSAGE_SELF, resource.RUSAGE_CHILDREN)]


def measure(name: str, times: int) -> list[float]:
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(shutil.copytree(EXAMPLES / name, Path(scratch, name)))
        grow(folder, times)
        (folder / ".env").touch()
        config = folder / "climb.yaml"
        config.write_text(config.read_text().replace("max_loss", "# max_loss"))  # `means` has none
        for command in ("init -q", "add .", "-c user.name=x -c user.email=x@localhost commit -qm Start"):
            subprocess.run(["git", *command.split()], cwd=folder, check=True)
        return json.loads(subprocess.check_output([sys.executable, __file__, str(RUNS[name])], cwd=folder))


def main() -> None:
    print("| Example | Tasks | Runs | climbtui, ms a run | All processes, ms a run | Peak MB |")
    print("|---|---|---|---|---|---|")
    for name in RUNS:
        rounds = [[measure(name, times) for times in (1, 10)] for _ in range(3)]  # in turns, as load varies
        for own, whole, tasks, runs, memory in map(min, zip(*rounds, strict=True)):
            print(f"| {name} | {tasks:,} | {runs:,} | {own:.1f} | {whole:.1f} | {memory:.0f} |", flush=True)


if __name__ == "__main__":
    climb(int(sys.argv[1])) if sys.argv[1:] else main()
