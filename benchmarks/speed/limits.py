"""Whole commands below and past each limit, each allowed 4 GB of address space and a minute of processor."""

import json
import subprocess

from benchmarks.speed.timing import CLIMBTUI, row, tasks, timed, write

ONCE = {"rule": "means", "runs": 1, "jobs": 2}
MEGABYTE = 1_000_000


def diff(bench, name, megabytes):
    root, lines = bench.repository(name, tasks=tasks(3), **ONCE), megabytes * MEGABYTE // 50
    write(root, {"x.diff": f"--- /dev/null\n+++ b/new\n@@ -0,0 +1,{lines} @@\n"})
    # Not in this process: a child's peak memory starts at its parent's.
    subprocess.run(["sh", "-c", f"yes +{'x' * 48} | head -n {lines} >> x.diff"], cwd=root, check=True)
    return root, ["x.diff"]


def event(bench, name, megabytes):
    text = f"head -c {int(megabytes * MEGABYTE)} /dev/zero | tr '\\0' x"
    script = f"""{{ printf '{{"kind": "log", "message": "'; {text}; echo '"}}'; }} >> $CLIMB_EVENTS"""
    return bench.repository(name, run=["sh", "-c", script], tasks=tasks(3), **ONCE), []


def output(bench, name, megabytes):
    run = ["sh", "-c", f"yes | head -c {megabytes * MEGABYTE}"]
    return bench.repository(name, run=run, tasks=tasks(3), **ONCE), []


def nesting(bench, name, depth):
    """Each file uses the next one twice."""
    flows = {
        f"{n}.yaml": [{"name": step, "workflow": f"{n + 1}.yaml"} for step in "ab"] for n in range(depth)
    }
    flows[f"{depth}.yaml"] = [{"name": "a", "check": "always"}]
    extra = {file: json.dumps({"name": "flow", "steps": steps}) for file, steps in flows.items()}
    return bench.repository(name, extra=extra, workflow="0.yaml", run=None, tasks=tasks(3), **ONCE), []


CASES = [
    ("A diff of {} MB", diff, (4, 40, 400)),
    ("An event of {} MB", event, (0.7, 7, 9, 70)),
    ("An output of {:,} MB in each run", output, (10, 100, 1000)),
    ("Workflows that double {} deep", nesting, (3, 6, 60)),
]


def measure(bench):
    row("Input", "Seconds", "Peak MB", "Result", heading=True)
    for title, make, sizes in CASES:
        for size in sizes:
            root, words = make(bench, f"{make.__name__}{size}", size)
            capped = 'ulimit -v 4000000; ulimit -t 60; "$@" > ../report 2> ../said; test $? -le 75'
            took = timed(["sh", "-c", capped, "sh", CLIMBTUI, "run", *words], root)
            said = (bench.folder / "said").read_text()
            assert "Traceback" not in said, said
            shown = subprocess.run([CLIMBTUI, "show", "last", "--json"], cwd=root, capture_output=True).stdout
            report = json.loads(shown) if shown else {"verdict": None}
            ending = {None: "Bad input", "unfinished": "Unfinished"}.get(report["verdict"], "A verdict")
            assert ending == "A verdict" or "the limit" in said + report.get("reason", "")
            row(title.format(size), f"{took.seconds:.2f}", f"{took.megabytes:.0f}", ending)
