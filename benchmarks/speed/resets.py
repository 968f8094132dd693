"""Milliseconds to give a run a clean checkout, after a run that edited, added and deleted a file."""

import threading
import time
from functools import partial
from statistics import median

from benchmarks.speed.timing import git, row
from climbtui.repo.git import Git
from climbtui.repo.pool import Pool
from climbtui.repo.template import build_template


def measure(bench):
    row("Files", "climbtui's reset", "`worktree add`, apply, `remove`", "Ratio", heading=True)
    for files in (50, 5_000, 50_000):
        root = bench.repository(str(files), files)
        (area := bench.folder / f"area{files}").mkdir()
        pool = Pool(
            area, "checkout", partial(build_template, Git(root), tree="HEAD", hidden=lambda path: False), 1
        )
        diff = git(root, "diff")
        sides = (partial(reset, pool), partial(work_tree, root, bench.folder / "tree", diff))
        reset(pool)
        rounds = [[seconds(side) for side in sides] for _ in range(2 * bench.repeats + 1)]
        ours, theirs = map(median, zip(*rounds, strict=True))
        row(f"{files:,}", f"{ours * 1000:.1f}", f"{theirs * 1000:.0f}", f"{theirs / ours:.1f}")


def reset(pool):
    with pool.lend(threading.Event()) as checkout:
        run_in(checkout.root)


def work_tree(root, folder, diff):
    git(root, "worktree", "add", "--detach", folder)
    git(folder, "apply", stdin=diff)
    run_in(folder)
    git(root, "worktree", "remove", "--force", folder)


def run_in(folder):
    """Fails unless the last run's traces are gone."""
    (folder / "src/part0/file1.py").unlink()
    (folder / "out").mkdir()
    (folder / "out/result").write_text("made")
    with (folder / "prompt.txt").open("r+") as file:
        assert len(file.read()) == 4
        file.write("edited")


def seconds(work):
    began = time.perf_counter()
    work()
    return time.perf_counter() - began
