"""The app's speed, as ratios within one run: python benchmarks/app.py [REPEATS]

The real command runs in a 160 by 44 pseudo-terminal. A time runs from starting the process, or from writing
a key, until the text that it should bring is written to the terminal. The two sides of a ratio take turns,
and each figure is a median.
"""

import json
import os
import pty
import re
import select
import shutil
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from pathlib import Path
from statistics import median

CLIMBTUI = [sys.executable, "-m", "climbtui"]
EMPTY_APP = """
from textual.app import App
from textual.widgets import Static
class Empty(App):
    BINDINGS = [("q", "quit")]
    def compose(self):
        yield Static("empty")
Empty().run()
"""
# Each run takes a second, and records five steps and their costs.
BUSY = """
for step in plan write test review finish; do
  echo '{"kind":"job:start","label":"'$step'"}' >> "$CLIMB_EVENTS"
  echo '{"kind":"engine:usage","cost":{"kind":"reported","usd":0.0001}}' >> "$CLIMB_EVENTS"
  sleep 0.2
done
"""
# Each run records a megabyte.
WORDY = """
text=$(yes 'a line of text\\n' | head -n 62000 | tr -d '\\n')
printf '{"kind":"log","message":"%s"}\\n' "$text" >> "$CLIMB_EVENTS"
"""
ESCAPE = re.compile(rb"\x1b\[[0-9;?<>$]*[a-zA-Z]")


class Terminal:
    def __init__(self, command: list[str], folder: Path) -> None:
        self.keyboard, device = pty.openpty()
        settings = {"TERM": "xterm-256color", "COLORTERM": "truecolor", "COLUMNS": "160", "LINES": "44"}
        self.since = time.perf_counter()
        self.process = subprocess.Popen(
            command, cwd=folder, env=os.environ | settings, stdin=device, stdout=device, stderr=device
        )
        os.close(device)
        self.written = b""

    def __enter__(self) -> "Terminal":
        return self

    def __exit__(self, *_: object) -> None:
        self.quit()
        os.close(self.keyboard)

    def until(self, text: str) -> float:
        """Seconds from the start, or from the last key."""
        while text.encode() not in ESCAPE.sub(b"", self.written):
            if time.perf_counter() > self.since + 60 or not select.select([self.keyboard], [], [], 60)[0]:
                raise TimeoutError(text)
            self.written += os.read(self.keyboard, 1 << 16)
        return time.perf_counter() - self.since

    def rest(self, seconds: float) -> None:
        end = time.perf_counter() + seconds
        while (left := end - time.perf_counter()) > 0:
            if select.select([self.keyboard], [], [], left)[0]:
                os.read(self.keyboard, 1 << 16)

    def press(self, key: str, brings: str) -> float:
        self.written, self.since = b"", time.perf_counter()
        os.write(self.keyboard, key.encode())
        return self.until(brings)

    def quit(self) -> float:
        """Seconds until the process has ended."""
        began = time.perf_counter()
        try:
            os.write(self.keyboard, b"q")
            while os.read(self.keyboard, 1 << 16):
                pass
        except OSError:  # the other side has closed
            pass
        self.process.wait()
        return time.perf_counter() - began


def repository(folder: Path, *, tasks: int = 3, runs: int = 3, lines: int = 10, work: str = "") -> Path:
    """Its uncommitted edits win on every task, and rewrite a Python file in a diff of so many `lines`."""
    folder.mkdir()
    listed = [{"task": f"task-{number:03}", "expect": "right"} for number in range(tasks)]
    config = {"workflow": "agent.sh", "run": "sh agent.sh", "rule": "means", "runs": runs, "jobs": 16}
    config |= {"tasks": {"tuning": listed[:-1], "held_out": listed[-1:]}, "budget": {"runs": 100_000}}
    (folder / "climb.yaml").write_text(json.dumps(config))
    (folder / "agent.sh").write_text(f"{work}\ncat brief\n")

    def write(word: str) -> None:
        (folder / "brief").write_text(f"{word}\n")
        (folder / "a.py").write_text("".join(f'item_{n} = "{word}"\n' for n in range(lines // 2)))

    write("wrong")
    git = ["git", "-c", "user.name=benchmark", "-c", "user.email=benchmark@example.invalid"]
    for command in ("init -q --template=", "add .", "commit -q --no-gpg-sign --no-verify -m baseline"):
        subprocess.run([*git, *command.split()], cwd=folder, check=True)
    write("right")
    return folder


def climbed(folder: Path, copies: int = 1) -> Path:
    """One real climb. Any further ones are copies of its files."""
    subprocess.run([*CLIMBTUI, "run", "--dry-run"], cwd=folder, check=True, capture_output=True)
    (climb,) = (folder / ".climb" / "climbs").iterdir()
    for number in range(1, copies):
        name = f"20200101T{number:012}-{number:08x}"
        shutil.copytree(climb, climb.with_name(name), ignore=shutil.ignore_patterns("*.jsonl"))
    return folder


def first_frame(command: list[str], folder: Path, text: str) -> float:
    with Terminal(command, folder) as terminal:
        return terminal.until(text)


def opening(folder: Path) -> float:
    """From Enter in the list until the diff's first line shows, in the frame that has the runs too."""
    with Terminal(CLIMBTUI, folder) as terminal:
        terminal.until("1 climb")
        terminal.rest(0.5)
        terminal.press("\r", "item_0")
        return terminal.until("task-0")


def further(folder: Path, key: str, text: str) -> Callable[[], float]:
    """From a key on the climb's screen until the next screen shows `text`."""

    def timed() -> float:
        with Terminal(CLIMBTUI, folder) as terminal:
            terminal.until("1 climb")
            terminal.rest(0.5)
            terminal.press("\r", "task-0")
            terminal.rest(0.5)
            return terminal.press(key, text)

    return timed


def key_to_paint(folder: Path, repeats: int) -> tuple[float, float, float]:
    """Moving the cursor while 16 runs are under way, and while that climb is paused; then quitting it."""
    times: dict[str, list[float]] = {"live": [], "idle": []}
    with Terminal([*CLIMBTUI, "run"], folder) as terminal:
        terminal.until("under way")
        for _ in range(repeats):
            for state, shown in (("idle", "PAUSED"), ("live", "RUNNING")):
                terminal.press("p", shown)
                terminal.rest(2)
                for key, row in [("j", "▌  task-001"), ("k", "▌  task-000")] * 10:
                    times[state].append(terminal.press(key, row))
                    terminal.rest(0.07)
        return median(times["live"]), median(times["idle"]), terminal.quit()


def row(name: str, ours: float, reference: float, limit: float | None) -> None:
    print(
        f"| {name} | {ours * 1000:.1f} | {reference * 1000:.1f} | {ours / reference:.2f} | {limit or ''} |",
        flush=True,
    )


def main(scratch: Path, repeats: int) -> None:
    def compare(
        name: str, ours: Callable[[], float], reference: Callable[[], float], limit: float | None
    ) -> None:
        pairs = [(ours(), reference()) for _ in range(repeats + 1)][1:]
        row(name, median(pair[0] for pair in pairs), median(pair[1] for pair in pairs), limit)

    # An installed package has its bytecode. The first turn, which is not counted, writes it.
    os.environ.pop("PYTHONDONTWRITEBYTECODE", None)
    os.environ["PYTHONPYCACHEPREFIX"] = str(scratch / "bytecode")
    small = climbed(repository(scratch / "small"))
    many = climbed(repository(scratch / "many"), copies=1000)
    long_diff = climbed(repository(scratch / "diff", lines=20_000))
    large = climbed(repository(scratch / "large", tasks=100, runs=10))
    huge = climbed(repository(scratch / "huge", tasks=1000, runs=5))
    wordy = climbed(repository(scratch / "wordy", tasks=10, runs=5, work=WORDY))
    busy = repository(scratch / "busy", tasks=30, runs=150, work=BUSY)

    def empty() -> float:
        return first_frame([sys.executable, "-c", EMPTY_APP], scratch, "empty")

    def desk(folder: Path, text: str = "✓ keep") -> Callable[[], float]:
        return lambda: first_frame(CLIMBTUI, folder, text)

    def run() -> float:
        return first_frame(
            [*CLIMBTUI, "run"], repository(Path(tempfile.mkdtemp(dir=scratch)) / "new"), "item_0"
        )

    print("| Against | ms | Reference, ms | Ratio | Limit |\n|---|---|---|---|---|")
    compare("First frame of `climbtui`, against an empty Textual app", desk(small), empty, 2.5)
    compare("First frame of `climbtui run`, against the same", run, empty, 2.5)
    compare("1,000 past climbs, first frame, against 1", desk(many), desk(small), 2)
    compare("1,000 past climbs, all listed, against 1", desk(many, "1,000 climbs"), desk(small), 2)
    compare(
        "Opening a 20,000-line diff, against 10 lines", lambda: opening(long_diff), lambda: opening(small), 2
    )
    compare("Opening a 2,000-run climb, against 18 runs", lambda: opening(large), lambda: opening(small), 2)
    compare(
        "Opening 1,000 tasks and 10,000 runs, against 18", lambda: opening(huge), lambda: opening(small), None
    )
    compare(
        "Their report, against the same", further(huge, "v", "Version"), further(small, "v", "Version"), None
    )
    pair = "\r", "Output"
    compare(
        "A pair in 100 MB of records, against a small one", further(wordy, *pair), further(small, *pair), None
    )
    live, idle, quitting = key_to_paint(busy, repeats)
    row("Key to paint during a 16-job climb, against idle", live, idle, 2)
    print(f"\nQuitting that climb took {quitting:.2f} s.")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as temporary:
        main(Path(temporary), int(sys.argv[1]) if len(sys.argv) > 1 else 7)
