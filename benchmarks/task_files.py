"""The time and memory that it takes to read task files, and to refuse those past a limit.

    python benchmarks/task_files.py

Each file is read by a process of its own that may use 1 GB and 30 s. Seconds are the processor's.
"""

import json
import resource
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from pathlib import Path

ANSWER = "The money is back on the card within five working days of the return."


def files() -> Iterator[tuple[str, str, str]]:
    """What each file is, its suffix and its text."""
    for count in (300, 3000, 30_000, 100_000):
        rows = [{"task": f"Where is the refund for order {n}?", "expect": ANSWER} for n in range(count)]
        name = f"{count:,} tasks"
        yield name, "csv", "task,expect\n" + "".join(f"{row['task']},{row['expect']}\n" for row in rows)
        yield name, "jsonl", "".join(json.dumps(row) + "\n" for row in rows)
        yield name, "json", json.dumps(rows)
        yield name, "yaml", "".join(f"- task: {row['task']}\n  expect: {row['expect']}\n" for row in rows)
    yield "200 MB", "csv", "task\n" + "x" * 200_000_000
    yield "one task of 19 MB", "csv", "task\n" + "x" * 19_000_000
    yield "2 million tasks", "csv", "task\n" + "\n".join(map(str, range(2_000_000)))
    yield "19 million empty rows", "csv", "task\n" + "\n" * 19_000_000
    yield "19 million empty rows", "jsonl", "\n" * 19_000_000
    yield "6 million cells in a row", "csv", "task\n" + "ab," * 6_000_000
    yield "6 million columns", "csv", "task," + "ab," * 6_000_000
    yield "6 million objects", "json", "[" + "{}," * 6_000_000 + "{}]"
    yield "9 million quotes", "json", '["' + '\\"' * 9_000_000
    yield "4 million items", "yaml", "- a\n" * 4_000_000
    yield "just under a million items", "yaml", "".join(f"- {n}\n" for n in range(999_000))
    yield "200,000 merges", "yaml", "- <<: [" + ",".join(f"{{k{n}: 1}}" for n in range(200_000)) + "]"
    yield "a million levels", "json", "[" * 1_000_000
    yield "a million levels", "yaml", "- " * 1_000_000
    yield "2^60 aliases", "yaml", "- &a0 [x]\n" + "".join(f"- &a{n + 1} [*a{n}, *a{n}]\n" for n in range(60))


def read(path: Path) -> None:
    from climbtui.base.errors import BadInput
    from climbtui.config.load import load_config

    resource.setrlimit(resource.RLIMIT_AS, (2**30, 2**30))
    resource.setrlimit(resource.RLIMIT_CPU, (30, 30))
    began, result = time.process_time(), "read"
    try:
        load_config(None, path.parent, {"workflow": "w.yaml", "tasks": {"from": path.name}})
    except BadInput as error:
        result = str(error).replace(f"{path.parent}/", "")[:70]
    seconds = time.process_time() - began
    peak = int(Path("/proc/self/status").read_text().partition("VmHWM:")[2].split()[0]) / 1024
    print(f"{seconds:.2f} | {peak:.0f} | {result} |")


def main() -> None:
    print("| File | Format | Seconds | Peak MB | Result |\n|---|---|---|---|---|")
    with tempfile.TemporaryDirectory() as folder:
        for name, suffix, text in files():
            (path := Path(folder, f"tasks.{suffix}")).write_text(text)
            done = subprocess.run([sys.executable, __file__, path], capture_output=True, text=True)
            print(f"| {name} | {suffix} | {done.stdout.strip() or 'FAILED ' + done.stderr[-80:]}", flush=True)


if __name__ == "__main__":
    read(Path(sys.argv[1])) if sys.argv[1:] else main()
