"""Measure the keep rules on synthetic suites: python -m benchmarks.keep_rule TABLE"""

import argparse

from benchmarks.keep_rule import tables

TABLES = {
    table.__name__: table
    for table in (
        tables.compare,
        tables.shapes,
        tables.large,
        tables.parallel,
        tables.coverage,
        tables.promise,
        tables.forecast,
        tables.speed,
    )
}


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__,
        epilog="\n".join(f"{name:9} {table.__doc__}" for name, table in TABLES.items()),
        formatter_class=argparse.RawDescriptionHelpFormatter,
    )
    parser.add_argument("table", choices=TABLES)
    parser.add_argument("--suites", type=int, default=1000, help="simulated suites for each cell")
    parser.add_argument("--seed", type=int, default=11)
    arguments = parser.parse_args()
    for number, row in enumerate(TABLES[arguments.table](arguments.suites, arguments.seed)):
        print(f"| {' | '.join(row)} |", flush=True)
        if number == 0:
            print("|---" * len(row) + "|")


if __name__ == "__main__":
    main()
