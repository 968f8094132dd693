"""Times climbtui beside its peers, both sides in the same run.

    python -m benchmarks.speed [PART ...] [--repeats N] [--peers PYTHON]

The peers come from `pip install ".[peers]"`, in this Python or the one that --peers names.
"""

import argparse
import compileall
import os
import sys
import tempfile
from pathlib import Path

import climbtui
from benchmarks.speed import limits, resets, runs, scale, start_up, verdicts
from benchmarks.speed.timing import Bench

PARTS = {
    "runs": runs,
    "resets": resets,
    "start-up": start_up,
    "verdicts": verdicts,
    "scale": scale,
    "limits": limits,
}

parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
parser.add_argument("parts", nargs="*", metavar="PART", help=f"{', '.join(PARTS)}; by default, all")
parser.add_argument("--repeats", type=int, default=3)
parser.add_argument("--peers", type=Path, default=Path(sys.executable))
arguments = parser.parse_args()

# The peers were compiled when they were installed; an editable install may never be.
compileall.compile_dir(Path(climbtui.__file__).parent, quiet=1)
os.environ |= {
    f"GIT_{role}_{part}": "bench" for role in ("AUTHOR", "COMMITTER") for part in ("NAME", "EMAIL")
}
for name in arguments.parts or PARTS:
    with tempfile.TemporaryDirectory(prefix="climbtui-speed-") as folder:
        print(f"\n{PARTS[name].__doc__}\n")
        PARTS[name].measure(Bench(Path(folder), arguments.repeats, arguments.peers))
