"""Kills climbs at random moments, resumes each, and checks that nothing is lost, repeated or left behind.

python -m benchmarks.kills [KILLS] [FIRST_SEED]
"""

import os
import sys
import tempfile
from collections import Counter
from pathlib import Path

from tests.engine.kills import kill_and_resume, unbroken


def main(kills=200, first_seed=1000):
    os.environ |= {
        f"GIT_{role}_{part}": "bench" for role in ("AUTHOR", "COMMITTER") for part in ("NAME", "EMAIL")
    }
    with tempfile.TemporaryDirectory() as folder:
        expected = unbroken(Path(folder, "unbroken"))
        seeds = range(first_seed, first_seed + kills)
        moments = Counter(kill_and_resume(Path(folder, str(seed)), seed, expected) for seed in seeds)
    print(f"{kills} kills and no fault:", ", ".join(f"{n} {moment}" for moment, n in moments.most_common()))


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
