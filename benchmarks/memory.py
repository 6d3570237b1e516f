"""The most memory that one worker takes to harvest a large database, and to update it.

python -m benchmarks.memory [RECORDS] [STORE]
"""

from __future__ import annotations

import sys
import tempfile
from contextlib import chdir

from benchmarks.timing import measure
from deepweb_spiders.cli.output import print_table
from deepweb_spiders.demo.server import Request, Response, serve
from deepweb_spiders.store.open import open_store

PAGE_SIZE = 100
_FORM = '<form action="/find"><input type="search" name="q"><button>Search</button></form>'
_RECORD = (
    '<li><h3><a href="/part/{n}">Bracket {n:x} of series s{series}</a></h3>'
    '<p class="summary">Made for model m{n}, in batch b{batch}, and sold with its screws.</p>'
    '<span class="price">${price}.50</span></li>'
)


def parts_list(size: int):
    """Its pages are made when asked for, so the server holds no records."""

    def site(request: Request) -> Response:
        asked = request.parameters()
        word, page = asked.get("q", ""), int(asked.get("page", 1))
        if request.path != "/find":
            return Response(f"<title>Spare parts</title>{_FORM}")
        is_model = word[:1] == "m" and word[1:].isdecimal()
        found = range(size)[int(word[1:]) :][:1] if is_model else range(0 if word else size)
        records = "".join(
            _RECORD.format(n=n, series=n % 997, batch=n // 40, price=n % 89)
            for n in found[(page - 1) * PAGE_SIZE : page * PAGE_SIZE]
        )
        more = f'<a href="/find?q=&page={page + 1}">Next</a>' * (page * PAGE_SIZE < len(found))
        return Response(f"{_FORM}<p>{len(found)} results</p><ol>{records}</ol>{more}")

    return site


def main(records: str = "1000000", store: str = "") -> None:
    rows = []
    with tempfile.TemporaryDirectory() as folder, serve(parts_list(int(records))) as server:
        store = store or f"{folder}/store.db"
        for name in ("first", "second"):
            with chdir(folder):
                cpu, memory = measure("harvest", server.url, "--delay", 0, "--store", store)
            with open_store(store) as opened:
                rows.append([name, opened.count("records"), round(memory), round(cpu)])
    print_table(["pass", "records", "MB at most", "CPU s"], rows)


if __name__ == "__main__":
    main(*sys.argv[1:])
