"""How close one-second runs on a cluster come to the ideal of one a second in each slot.

    python -m benchmarks.cluster

It starts `dask scheduler` and `dask worker` on loopback with Dask's default settings, and times whole
`climbtui run` commands, from the start of Python to the report. `--here` leaves the cluster out.
"""

from __future__ import annotations

import json
import os
import statistics
import tempfile
import time
from contextlib import ExitStack
from pathlib import Path

import click
import psutil

from tests.runners.cluster.clusters import Dask
from tests.support import Project


def make_project(root: Path, slots: int, waves: int, length: int) -> Project:
    """The candidate wins every pair, so all the planned runs are made."""
    tasks = [{"task": f"task {number}", "expect": "right"} for number in range(slots // 2)]
    project = Project(root)
    project.git("config", "user.name", "Benchmark")
    project.git("config", "user.email", "benchmark@localhost")
    project.configure(
        tasks={"tuning": tasks[1:], "held_out": tasks[:1]},
        rule="means",
        runs=waves,
        jobs=slots,
        budget={"runs": 2 * slots * waves},
    )
    project.commit({"agent.sh": f"echo wrong; exec sleep {length}\n"})
    project.write({"agent.sh": f"echo right; exec sleep {length}\n"})
    return project


def busy_seconds() -> float:
    times = psutil.cpu_times()
    return times.user + times.nice + times.system


@click.command(help=__doc__)
@click.option("--workers", default=4, show_default=True)
@click.option("--slots", default=16, show_default=True, help="Of each worker.")
@click.option("--waves", default=40, show_default=True, help="Runs in each slot.")
@click.option("--length", default=1, show_default=True, help="Seconds of each run.")
@click.option("--repeats", default=3, show_default=True)
@click.option("--here", is_flag=True, help="As many jobs, without a cluster.")
def main(workers: int, slots: int, waves: int, length: int, repeats: int, here: bool) -> None:
    total, shares = workers * slots, []
    print(f"{total} slots, {total * waves} runs, {os.cpu_count()} cores, load {os.getloadavg()[0]:.1f}")
    with ExitStack() as stack:
        folder = Path(stack.enter_context(tempfile.TemporaryDirectory()))
        address = (
            "none"
            if here
            else stack.enter_context(Dask(folder / "dask", fenced=False)).add_workers(workers, slots).address
        )
        project = make_project(folder / "project", total, waves, length)
        for _ in range(repeats):
            began, busy = time.monotonic(), busy_seconds()
            done = project.cli("run", "--dry-run", "--json", "--cluster", address)
            seconds, busy = time.monotonic() - began, busy_seconds() - busy
            report = json.loads(done.stdout)
            assert report["runs"] == report["runs_started"] == total * waves, report["reason"]
            shares.append(waves * length / seconds)
            cpu = 1000 * busy / report["runs"]
            print(f"{seconds:.1f} s, {shares[-1]:.1%} of ideal, {cpu:.0f} ms of the machine's CPU a run")
    print(f"median: {statistics.median(shares):.1%} of ideal")


if __name__ == "__main__":
    main()
