"""Requests to 99% of simulated databases, and the time that planning takes.

python -m benchmarks.planner
"""

from __future__ import annotations

import time

from benchmarks.baselines import adaptive, fixed_list, pages_to_reach
from deepweb_spiders.cli.output import print_table
from deepweb_spiders.harvest.planner import Planner
from tests.support.engines import Engine, Run, corpus, harvest, site_words

BOOLEAN = ("OR", "NOT")
KEYWORD_ENGINES = {
    "single words only": {},
    "single words, fixed ranking, stop words": {"ranking": "static", "stop_words": True},
    "prefixes": {"operators": ("*",)},
    "substrings": {"operators": ("substring",)},
    "OR": {"operators": ("OR",)},
    "NOT": {"operators": ("-",)},
    "OR and NOT": {"operators": BOOLEAN},
    "empty query lists all": {"lists_all": True},
    "cap of 100": {"cap": 100, "page_size": 100},
    "cap of 100, OR": {"cap": 100, "page_size": 100, "operators": ("OR",)},
    "cap of 100, NOT": {"cap": 100, "page_size": 100, "operators": ("-",)},
    "cap of 100, OR and NOT": {"cap": 100, "page_size": 100, "operators": BOOLEAN},
    "refuses over 200": {"refuses_above": 200},
}
STRUCTURED = {"controls": ("make", "colour", "price", "year"), "lists_all": True, "cap": 100}
COLUMNS = [
    "engine",
    "records",
    "floor",
    "fixed list",
    "adaptive",
    "ours",
    "stops",
    "recall",
    "size",
]


def compare(name: str, items: list, options: dict, baselines: bool = True) -> list[object]:
    engine = Engine(items, **{"page_size": 20, **options})
    run = harvest(engine)
    stops, estimate = engine.requests, run.planner.estimate()

    def search(term: str, page: int):
        return engine.search({"q": term}, page)

    others = [
        pages_to_reach(method(search, site_words(engine)), len(items), 40 * engine.floor)
        if baselines
        else ""
        for method in (fixed_list, adaptive)
    ]
    ours = [run.requests_to(0.99), stops, f"{run.recall:.2%}", estimate and estimate.size]
    return [name, len(items), engine.floor, *others, *ours]


def planning_time(items: list, options: dict, requests: int) -> tuple[int, str]:
    """CPU time inside the planner alone, over the last fifth of the requests."""
    engine = Engine(items, **options)
    planner = Planner(engine.interface)
    planner.probe(site_words(engine))
    Run(engine, planner).drive()
    planner.harvest()
    times = []
    while planner.step and engine.requests < requests:
        answer = engine.search(planner.step.values, planner.step.page)
        start = time.process_time()
        planner.answer(answer)
        times.append(time.process_time() - start)
    last = times[-len(times) // 5 :]
    return planner.ledger.known, f"{1000 * sum(last) / len(last):.2f}"


def main() -> None:
    small, large = corpus(3000), corpus(50_000, seed=1)
    rows = [compare(name, small, options) for name, options in KEYWORD_ENGINES.items()]
    rows.append(compare("Chinese, single terms", corpus(3000, chinese=True), {}))
    rows.append(compare("OR and NOT", large, {"operators": BOOLEAN}))
    for size in (20, 100):
        name = f"selects and ranges, cap of 100, {size} a page"
        rows.append(compare(name, large, {**STRUCTURED, "page_size": size}, baselines=False))
    print_table(COLUMNS, rows, "Requests to 99% of the records")

    huge = corpus(105_000, seed=2)
    timed = {
        "single words": ({"page_size": 20}, 30_000),
        "single words, cap of 100": ({"page_size": 100, "cap": 100}, 12_000),
        "OR and NOT, cap of 100": ({"page_size": 100, "cap": 100, "operators": BOOLEAN}, 5000),
        "selects and ranges": ({**STRUCTURED, "page_size": 100}, 3000),
    }
    rows = [[name, *planning_time(huge, *how)] for name, how in timed.items()]
    print_table(["engine", "records held", "ms a request"], rows, "Planning")


if __name__ == "__main__":
    main()
