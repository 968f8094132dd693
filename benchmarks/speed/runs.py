"""Whole commands on a 50-file repository: seconds (peak MB). Only climbtui isolates its runs."""

from benchmarks.speed.timing import CLIMBTUI, row, tasks

PEERS = ("bare", "pydantic-evals", "Inspect")
WORK = [
    ("120 empty runs", 120, 8, "true"),
    ("1,200 empty runs", 1200, 8, "true"),
    ("120 one-second runs, 16 at once", 120, 16, "sleep 1"),
]


def measure(bench):
    row("Work", "climbtui", *PEERS, *(f"{peer} ÷ climbtui" for peer in PEERS), heading=True)
    for number, (name, runs, jobs, command) in enumerate(WORK):
        root = bench.repository(str(number), run=command, tasks=tasks(runs // 6), rule="means", jobs=jobs)
        commands = {peer: bench.peer(peer, runs, jobs, command) for peer in PEERS}
        times = bench.side_by_side({"climbtui": [CLIMBTUI, "run"], **commands}, root)
        ratios = (f"{times[peer].seconds / times['climbtui'].seconds:.2f}" for peer in PEERS)
        row(name, *(f"{each.seconds:.2f} ({each.megabytes:.0f})" for each in times.values()), *ratios)
