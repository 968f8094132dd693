"""What `climbtui improve` saves by sharing baseline runs, and how often it commits a useless change.

    python benchmarks/improve.py sharing [SUITES]
    python benchmarks/improve.py useless [LOOPS]

Both drive the product's own loop, climbs and commits in real repositories. Two things are scripted: the
proposer is the stand-in model, and each run is a coin tossed in this process instead of a program.
"""

from __future__ import annotations

import json
import random
import re
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager, nullcontext
from dataclasses import dataclass
from pathlib import Path

from keep_rule.suites import Scenario, Suite
from scipy.stats import binomtest

from climbtui.engine.begin import begin_climb
from climbtui.engine.climb import OpenRunner, run_climb
from climbtui.engine.improve.begin import begin_loop
from climbtui.engine.improve.loop import run_loop
from climbtui.engine.improve.watch import LoopObserver
from climbtui.engine.request import ChangeSource, ClimbRequest
from climbtui.engine.watch import Controls, Observer
from climbtui.records.events import stamped
from climbtui.report.improve import LoopReport
from climbtui.runners.contract import Order
from climbtui.store.manifest import Manifest

TUNING, HELD_OUT = 8, 4
Effect = tuple[float, float]  # the true change in each tuning task's pass rate, and in each held-out task's
NONE: Effect = (0, 0)
FIELDS: dict[str, list[Effect]] = {
    "ten useless": [NONE] * 10,
    "5 useless, 2 harmful, 1 overfitted, 2 good": [
        *[NONE] * 5,
        *[(-0.2, -0.2)] * 2,
        (0.3, -0.3),
        *[(0.3, 0.3)] * 2,
    ],
    "ten good": [(0.3, 0.3)] * 10,
}


@dataclass(frozen=True)
class Coins:
    """A runner. Each run's luck is its own: no two climbs, and no survey and climb, toss the same coin."""

    manifest: Manifest
    suite: int
    effects: list[Effect]

    def check(self, version: str) -> None:
        pass

    def run(self, order: Order) -> None:
        task, _, version = order.run
        idea = re.search(r"idea-(\d+)-(\d+)", self.manifest.title)
        rate = _pass_rates(self.suite)[task]
        if idea and version == "candidate":
            rate += self.effects[int(idea[2]) - 1][task >= TUNING]
        luck = random.Random(f"{self.suite} {self.manifest.seed} {self.manifest.title} {order.run}")
        passed = luck.random() < rate
        status = "pass" if passed else "fail"
        order.emit(stamped({"kind": "run:start"}))
        order.emit(stamped({"kind": "run:output", "status": status, "output": str(luck.random())}))
        order.emit(stamped({"kind": "run:end", "outcome": {"status": status}, "score": float(passed)}))


def _pass_rates(suite: int) -> list[float]:
    return [before for before, _ in Suite(Scenario(), (TUNING, HELD_OUT), random.Random(suite)).means]


def _runner(suite: int, effects: list[Effect]) -> OpenRunner:
    return lambda materials, terms: nullcontext(Coins(materials.manifest, suite, effects))


@contextmanager
def _repository(suite: int, rounds: int, proposals: int) -> Iterator[Path]:
    idea = "idea-{{ task.round }}-{{ task.proposal }}"
    reply = {"reasoning": "", "title": idea, "files": [{"path": "prompt.md", "text": idea}]}
    config = {
        "workflow": "agent.sh",
        "run": "sh agent.sh",
        "mode": "auto",
        "auto": {"files": ["prompt.md"]},
        "seed": 1000 * suite,
        "budget": {"runs": 100_000},
        "tasks": {
            name: [{"task": f"{name} {number}", "expect": "yes"} for number in range(count)]
            for name, count in (("tuning", TUNING), ("held_out", HELD_OUT))
        },
        "improve": {
            "model": "scripted:proposer.yaml",
            "guidance": "Propose a change even if no run fails.",
            "rounds": rounds,
            "proposals": proposals,
        },
    }
    files = {
        "climb.yaml": json.dumps(config),
        "proposer.yaml": json.dumps({"replies": [{"say": json.dumps(reply)}]}),
        "agent.sh": "",
        "prompt.md": "weak\n",
    }
    with tempfile.TemporaryDirectory() as folder:
        for name, text in files.items():
            Path(folder, name).write_text(text)
        script = "git init -q && git config user.name B && git config user.email b@localhost && git add ."
        subprocess.run(f"{script} && git commit -qm Start", shell=True, cwd=folder, check=True)
        yield Path(folder, "climb.yaml")


def one_loop(suite: int, effects: list[Effect], rounds: int) -> LoopReport:
    with _repository(suite, rounds, len(effects)) as config:
        loop = begin_loop(ClimbRequest(config))
        report = run_loop(loop, LoopObserver(), Controls(), _runner(suite, effects))
    assert report.ending in ("rounds", "patience"), report.reason
    assert sum(proposal.risk_share for proposal in report.proposals) <= 1
    return report


def separate_climbs(suite: int, effects: list[Effect]) -> int:
    """The runs that they start."""
    runs = 0
    with _repository(suite, 1, 1) as config:
        for number in range(1, len(effects) + 1):
            diff = f"--- a/prompt.md\n+++ b/prompt.md\n@@ -1 +1 @@\n-weak\n+idea {number}\n".encode()
            climb = begin_climb(ClimbRequest(config, ChangeSource(diff, f"idea-1-{number}"), dry_run=True))
            runs += run_climb(climb, Observer(), Controls(), runner=_runner(suite, effects)).runs_started
    return runs


def sharing(suites: int = 10) -> None:
    print("| Ten proposals | As rivals | As separate climbs | Ratio |\n|---|---|---|---|")
    for name, effects in FIELDS.items():
        rivals = sum(one_loop(suite, effects, 1).spent.runs for suite in range(suites))
        separate = sum(separate_climbs(suite, effects) for suite in range(suites))
        figures = f"{rivals / suites:.0f} | {separate / suites:.0f} | {rivals / separate:.2f}"
        print(f"| {name} | {figures} |", flush=True)


def useless(loops: int = 200) -> None:
    committed = 0
    for done in range(1, loops + 1):
        committed += bool(one_loop(done, [NONE] * 5, 2).commits)
        if done % 20 == 0 or done == loops:
            interval = binomtest(committed, done).proportion_ci()
            print(
                f"{committed} of {done} loops committed ({interval.low:.1%} to {interval.high:.1%})",
                flush=True,
            )


if __name__ == "__main__":
    {"sharing": sharing, "useless": useless}[sys.argv[1]](*map(int, sys.argv[2:]))
