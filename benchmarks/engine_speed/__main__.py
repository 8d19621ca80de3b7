"""Prints the tables of docs/performance.md."""

import argparse
from statistics import geometric_mean

from benchmarks.engine_speed.tables import TABLES


def main() -> None:
    parser = argparse.ArgumentParser(description="Time the engine beside its peers.")
    parser.add_argument("tables", nargs="*", help=f"any of: {', '.join(TABLES)} (default: all)")
    parser.add_argument("--only", default="", metavar="TEXT", help="cases whose name holds TEXT")
    arguments = parser.parse_args()
    if unknown := set(arguments.tables) - set(TABLES):
        parser.error(f"there is no table named {unknown.pop()}")
    for name in arguments.tables or TABLES:
        print_table(name, arguments.only)


def print_table(name: str, only: str) -> None:
    measure, cases = TABLES[name]
    print(f"\n## {name}\n")
    rows: list[dict] = []
    for case in cases:
        if case.is_at_hand and only in str(case):
            rows.append({"Case": str(case), **measure(case)})
            if len(rows) == 1:
                print_row(rows[0])
                print("|---" * len(rows[0]) + "|")
            print_row(rows[-1].values())
    if ratios := [row["Ratio"] for row in rows if row.get("Ratio")]:
        print(f"\nGeometric mean {geometric_mean(ratios):.1f}, least {min(ratios):.1f}.")


def print_row(cells) -> None:
    shown = (
        f"{cell:,.{(cell < 100) + (cell < 10)}f}" if isinstance(cell, float) else str(cell)
        for cell in cells
    )
    print(f"| {' | '.join(shown)} |", flush=True)


main()
