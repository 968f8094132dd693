"""Wall time to a verdict on one-second runs of 8+4 tasks, all defaults, over the mix of proposals."""

import json
import random
import subprocess
from statistics import fmean

from benchmarks.keep_rule.scenarios import MIX, SCENARIOS
from benchmarks.keep_rule.suites import Suite
from benchmarks.speed.timing import CLIMBTUI, row, timed, write

CLIMBS = 40
TASKS = {"tuning": list(map(str, range(8))), "held_out": list(map(str, range(8, 12)))}
# The model is scripted: each version holds what each attempt of each task will score and cost.
PROGRAM = """sleep 1
set -- $(sed -n "${CLIMB_ATTEMPT}p" fate/$CLIMB_TASK)
echo "{\\"kind\\":\\"engine:usage\\",\\"cost\\":{\\"usd\\":$3}}" >> $CLIMB_EVENTS
for round in $(seq 2 $2); do echo '{"kind":"dag:kickback","accepted":true}' >> $CLIMB_EVENTS; done
exit $1
"""


def fates(suite, candidate):
    def line(task):
        run = suite.run(task, candidate)
        return f"{int(not run.passed)} {run.rounds} {run.usd / 100:.6f}\n"

    return {f"fate/{task}": "".join(line(task) for _ in range(400)) for task in range(12)}


def measure(bench):
    rng = random.Random("wall time")
    # Each kind of proposal appears as often as its share says, so that the mean is the mix's.
    kinds = [name for name, share in MIX.items() for _ in range(round(share * CLIMBS))]
    seconds, started, judged = [], [], []
    for number, kind in enumerate(kinds):
        suite = Suite(SCENARIOS[kind], (8, 4), rng)
        extra = {"program.sh": PROGRAM, **fates(suite, candidate=False)}
        root = bench.repository(
            str(number), extra=extra, run="sh program.sh", tasks=TASKS, budget={}, seed=number
        )
        write(root, fates(suite, candidate=True))
        seconds.append(timed([CLIMBTUI, "run"], root).seconds)
        report = json.loads(subprocess.check_output([CLIMBTUI, "show", "last", "--json"], cwd=root))
        started.append(report["runs_started"])
        judged.append(report["runs"])
    fixed = bench.side_by_side({"Inspect": bench.peer("Inspect", 160, 8, "sleep 1")}, bench.folder)["Inspect"]
    row("Climbs", "Mean runs judged", "started", "Mean seconds", "Inspect, 160 runs", "Ratio", heading=True)
    means = (f"{fmean(values):.1f}" for values in (judged, started, seconds))
    row(len(kinds), *means, f"{fixed.seconds:.1f}", f"{fixed.seconds / fmean(seconds):.2f}")
