"""Milliseconds for the commands that only read, with 20 past climbs."""

from benchmarks.speed.timing import CLIMBTUI, row, tasks, timed


def measure(bench):
    root = bench.repository("past", tasks=tasks(12), rule="means")
    for _ in range(20):
        timed([CLIMBTUI, "run"], root)
    ours = {f"climbtui {words}": [CLIMBTUI, *words.split()] for words in ("--help", "list", "show last")}
    commands = {"inspect --help": [bench.peers.with_name("inspect"), "--help"], **ours}
    times = bench.side_by_side(commands, root, 3 * bench.repeats)
    row("Command", "Time", "`inspect --help` ÷ this", heading=True)
    for name, each in times.items():
        row(
            f"`{name}`", f"{each.seconds * 1000:.0f}", f"{times['inspect --help'].seconds / each.seconds:.1f}"
        )
