"""Seconds at a tenth of the size and at the full size. A ratio above 10 grows faster than its input."""

import shutil
import sys

from benchmarks.speed.timing import CLIMBTUI, row, tasks, timed, write

ONCE = {"rule": "means", "runs": 1}
READERS = {
    "`show`": [CLIMBTUI, "show", "last"],
    "`show --json`": [CLIMBTUI, "show", "last", "--json"],
    "`show --markdown`": [CLIMBTUI, "show", "last", "--markdown"],
}
CLIMBERS = {"`run`": [CLIMBTUI, "run"], "Python": [sys.executable, "-c", "import climbtui; climbtui.climb()"]}
# With its report gone, as after a kill, a climb is read from its records: what `resume` does first.
REPLAY = {"replay": ["sh", "-c", f'rm -f .climb/climbs/*/report.json; "{CLIMBTUI}" show last']}


def many_tasks(bench, name, size):
    return bench.repository(name, tasks=tasks(size), **ONCE), CLIMBERS | READERS


def many_runs(bench, name, size):
    root = bench.repository(name, tasks=tasks(5), rule="means", runs=size // 10)
    return root, {"`run`": CLIMBERS["`run`"], "`show`": READERS["`show`"]} | REPLAY


def long_diff(bench, name, size):
    files = {f"text/{n}": "".join(f"old {n} {line}\n" for line in range(100)) for n in range(size // 200)}
    root = bench.repository(name, extra=files, tasks=tasks(3), run="grep -q new prompt.txt", **ONCE)
    write(root, {path: text.replace("old", "new") for path, text in files.items()})
    prepare = "git diff > ../x.diff; git checkout -q ."
    timed(["sh", "-c", prepare], root)
    approve = ["sh", "-c", f'"{CLIMBTUI}" approve last --branch b$$; "{CLIMBTUI}" run ../x.diff; true']
    return root, {"`run`": [CLIMBTUI, "run", "../x.diff"], "`approve` and `run`": approve}


def many_climbs(bench, name, size):
    root = bench.repository(name, tasks=tasks(3), **ONCE)
    timed([CLIMBTUI, "run"], root)
    [first] = (root / ".climb/climbs").iterdir()
    for n in range(size - 1):
        shutil.copytree(first, first.with_name(f"20200101T{n:012}-{n:08x}"))
    return root, {"`list`": [CLIMBTUI, "list"], "`show`": READERS["`show`"], "`run`": CLIMBERS["`run`"]}


def big_records(bench, name, size):
    extra = {"reply": "word " * 100_000}
    root = bench.repository(name, extra=extra, tasks=tasks(5), run="cat reply", rule="means", runs=size // 5)
    return root, {"`run`": CLIMBERS["`run`"], "`show`": READERS["`show`"]} | REPLAY


def large_setup(bench, name, size):
    setup = [
        "sh",
        "-c",
        f"for d in $(seq {size // 100}); do mkdir -p lib/$d; (cd lib/$d; touch $(seq 100)); done",
    ]
    root = bench.repository(name, tasks=tasks(10), setup=setup, rule="means", jobs=2)
    return root, {"`run`": CLIMBERS["`run`"]}


INPUTS = [
    ("1,000 tasks", many_tasks, 1000),
    ("10,000 runs", many_runs, 10_000),
    ("A 20,000-line diff", long_diff, 20_000),
    ("1,000 past climbs", many_climbs, 1000),
    ("100 MB of records", big_records, 100),
    ("A `setup` of 20,000 files", large_setup, 20_000),
]


def measure(bench):
    row("Input", "Through", "A tenth", "Full", "Ratio", heading=True)
    for title, make, size in INPUTS:
        small, large = (
            bench.side_by_side(*reversed(make(bench, f"{make.__name__}{each}", each)), repeats=1)
            for each in (size // 10, size)
        )
        for name in small:
            before, after = small[name].seconds, large[name].seconds
            row(title, name, f"{before:.2f}", f"{after:.2f}", f"{after / before:.1f}")
