"""The accuracy of `deepweb coverage` on generated webs, and the speed of its ranks.

python -m benchmarks.coverage estimates [--pages 10000] [--trials 8] [--served]
python -m benchmarks.coverage ranks
"""

import argparse
import json
import time
from pathlib import Path
from statistics import fmean
from tempfile import TemporaryDirectory

import numpy as np

from benchmarks import coverage_webs
from deepweb_spiders.coverage.ranks import hits, link_matrix, pagerank
from deepweb_spiders.coverage.report import coverage_report
from deepweb_spiders.demo.server import serve
from tests.support import webs
from tests.support.commands import deepweb

SHARES = (0.2, 0.4, 0.6, 0.8)
FIRST_SEED = 1000  # the priors were chosen on lower ones


def in_process(web, kind, share, seed):
    held, truth = webs.crawled(web, kind, share, seed)
    sampler = webs.sampled(web.answer, web.seeds, held, size=len(web.links) // 10, random_seed=seed)
    return coverage_report(sampler)["quantity"], truth


def by_command(web, kind, share, seed):
    with serve(web) as server, TemporaryDirectory() as folder:
        web.origins = [server.url]
        held, truth = webs.crawled(web, kind, share, seed)
        Path(folder, "crawl.txt").write_text("\n".join(held))
        options = f"--crawled crawl.txt --json --delay 0 --max-requests {len(web.links) // 10}"
        done = deepweb("coverage", "--sample", *web.seeds, *options.split(), cwd=folder)
    return json.loads(done.stdout)["quantity"], truth


def summary(name, trials):
    errors = [100 * (found["estimate"] - truth) for found, truth in trials]
    plain = (100 * abs(found["breadth_first"]["estimate"] - truth) for found, truth in trials)
    print(
        f"{name:28}{len(trials):6}{fmean(errors):+7.1f}{fmean(map(abs, errors)):7.1f}"
        f"{fmean(abs(error) <= 5 for error in errors):10.1%}"
        f"{fmean(found['low'] <= truth <= found['high'] for found, truth in trials):10.1%}"
        f"{fmean(50 * (found['high'] - found['low']) for found, _ in trials):7.1f}"
        f"{fmean(plain):15.1f}",
        flush=True,
    )


def estimates(options):
    measure = by_command if options.served else in_process
    print(f"{'':28}trials   bias  error  within 5  interval      ±  breadth-first")
    results = {}
    for shape in options.shapes:
        for trial in range(options.trials):
            seed = FIRST_SEED + trial
            web = webs.generated_web(shape, options.pages, seed)
            for number, kind in enumerate(options.crawls):
                share = SHARES[(trial + number + options.shapes.index(shape)) % len(SHARES)]
                results.setdefault((shape, kind), []).append(measure(web, kind, share, seed))
        summary(shape, [trial for kind in options.crawls for trial in results[shape, kind]])
    for kind in options.crawls:
        summary(f"{kind} crawls", [t for shape in options.shapes for t in results[shape, kind]])
    summary("all", [trial for trials in results.values() for trial in trials])


def ranks(pages=200_000, links=1_000_000):
    rng = np.random.default_rng(0)
    popularity = 1 / np.arange(1, pages + 1)
    sources = rng.integers(pages, size=int(1.05 * links))
    targets = rng.choice(pages, len(sources), p=popularity / popularity.sum())
    began = time.process_time()
    matrix = link_matrix(pages, sources, targets)
    pagerank(matrix)
    ranked = time.process_time()
    hits(matrix)
    print(f"{matrix.nnz:,} links: matrix and PageRank {ranked - began:.2f} s of CPU,", end=" ")
    print(f"HITS {time.process_time() - ranked:.2f} s")


def main():
    webs.SHAPES |= coverage_webs.SHAPES
    webs.CRAWLS |= coverage_webs.CRAWLS
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("measure", choices=["estimates", "ranks"])
    parser.add_argument("--pages", type=int, default=10_000)
    parser.add_argument("--trials", type=int, default=8, help="for each web and crawl")
    parser.add_argument("--served", action="store_true", help="run the command on served webs")
    parser.add_argument("--shapes", nargs="+", choices=webs.SHAPES, default=list(webs.SHAPES))
    crawls = ["random", "breadth-first", "popular"]
    parser.add_argument("--crawls", nargs="+", choices=webs.CRAWLS, default=crawls)
    options = parser.parse_args()
    if options.measure == "ranks":
        ranks()
    else:
        estimates(options)


if __name__ == "__main__":
    main()
