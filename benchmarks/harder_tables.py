"""Labelled pairs of real tables, made harder: most rows lose their partner, and cells go missing.

python -m benchmarks.harder_tables FROM_FOLDER TO_FOLDER [--seed N]
"""

from __future__ import annotations

import argparse
import re
from pathlib import Path
from random import Random

from benchmarks.dirty_tables import Cells, read_rows, write_rows

# Letters and digits in one word, or a long number: what makes products easy to match.
CODE = re.compile(r"(?<!\S)(?=\S{5})(?=\S*\d)(?=\S*[A-Za-z]|\d{5})\S+")


def thinned(row: dict[str, str], random: Random, without_codes: bool) -> Cells:
    """The name stays; every other cell is missing a third of the time."""
    identity, name, *rest = row
    cells = {name: row[name]} | {other: row[other] * (random.random() > 1 / 3) for other in rest}
    if without_codes:
        cells = {column: CODE.sub("", cell) for column, cell in cells.items()}
    return {identity: row[identity], **cells}


def write_harder(origin: Path, target: Path, seed: int, without_codes: bool) -> None:
    random = Random(seed)
    matches = read_rows(origin / "matches.csv")
    lost = random.choices(["", "a_id", "b_id"], [0.25, 0.45, 0.3], k=len(matches))
    dropped = {match[side] for match, side in zip(matches, lost, strict=True) if side}
    target.mkdir(parents=True, exist_ok=True)
    for table in ("a.csv", "b.csv"):
        rows = [row for row in read_rows(origin / table) if row["id"] not in dropped]
        write_rows(target / table, [thinned(row, random, without_codes) for row in rows])
    write_rows(target / "matches.csv", [{**m} for m in matches if dropped.isdisjoint(m.values())])


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("origin", type=Path)
    parser.add_argument("target", type=Path)
    parser.add_argument("--seed", type=int, default=1)
    arguments = parser.parse_args()
    for matches in sorted(arguments.origin.glob("*/matches.csv")):
        origin = matches.parent
        write_harder(origin, arguments.target / f"{origin.name}-thin", arguments.seed, False)
        names = [list(row.values())[1] for row in read_rows(origin / "a.csv")]
        if sum(bool(CODE.search(name)) for name in names) > len(names) / 2:
            write_harder(origin, arguments.target / f"{origin.name}-no-codes", arguments.seed, True)


if __name__ == "__main__":
    main()
