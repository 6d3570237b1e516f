"""How a script's run, query and exports grow: the demo's paper archive at two sizes.

python -m benchmarks.scripts [--objects 10000 100000] [--store mongodb://host]
"""

from __future__ import annotations

import argparse
import tempfile
import uuid
from pathlib import Path

from benchmarks.timing import measure
from deepweb_spiders.demo.archive import ARCHIVE_SCRIPT, Archive
from deepweb_spiders.demo.server import serve


def measure_all(objects: int, mongodb: str | None) -> dict[str, tuple[float, float]]:
    archive = Archive(papers=objects * 3 // 4)  # and a third as many authors
    with tempfile.TemporaryDirectory() as scratch, serve(archive) as server:
        folder = Path(scratch)
        store = ("--store", f"{mongodb}/bench_{uuid.uuid4().hex}" if mongodb else folder / "s.db")
        question = ("Paper", f"Author.Email={archive.authors[0].email}", "MainCat=Databases")
        return {
            "run": measure("run", ARCHIVE_SCRIPT, "--url", server.url, "--delay", 0, *store),
            "query": measure("objects", *question, *store),
            "tables": measure("export", "objects", "-o", folder / "out.sqlite", *store),
            "web site": measure("export", "objects", "--web-site", "-o", folder / "site", *store),
        }


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--objects", type=int, nargs=2, default=[10_000, 100_000])
    parser.add_argument("--store", help="A MongoDB server to use instead of SQLite.")
    options = parser.parse_args()
    small, large = (measure_all(size, options.store) for size in options.objects)
    print(f"{'':10}{options.objects[0]:>20,}{options.objects[1]:>20,}     ratio")
    for name in small:
        cells = "".join(f"{cpu:10.1f} s {mb:4.0f} MB" for cpu, mb in (small[name], large[name]))
        print(f"{name:10}{cells}{large[name][0] / small[name][0]:10.1f}")


if __name__ == "__main__":
    main()
