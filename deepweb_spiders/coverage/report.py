"""Everything that a finished sample says, as JSON data."""

from __future__ import annotations

import math
from collections import Counter
from collections.abc import Sequence
from typing import Any

from deepweb_spiders.coverage.graph import best_missing, by_pagerank
from deepweb_spiders.coverage.quality import Ranking, curve, quality
from deepweb_spiders.coverage.quantity import estimate_quantity
from deepweb_spiders.coverage.resources import resource_coverage
from deepweb_spiders.coverage.sampled import SampledWeb
from deepweb_spiders.coverage.sampling import Sample, Sampler
from deepweb_spiders.coverage.shares import Count, Share, mean_share, share_of, student_reach
from deepweb_spiders.errors import DeepwebError


def coverage_report(sampler: Sampler) -> dict[str, Any]:
    web, design = sampler.web, sampler.design
    if not web.live:
        seed = web.seeds[0]
        others = f" (and {len(web.seeds) - 1} more failed)" if len(web.seeds) > 1 else ""
        problem = web.dead.get(seed, "the budget allows no page")
        raise DeepwebError(f"cannot sample {web.address(seed)}: {problem}{others}")
    quantity = estimate_quantity(web, sampler.draws, sampler.held_pages)
    ranks = by_pagerank(web)
    ranked = list(ranks)
    ranking = Ranking(web, len(ranked), quantity)
    undrawn = 1 - len(design.hosts) / design.host_population if design.hosts else 0
    missing = best_missing(web, ranked, design.missing_pages)
    return {
        "sites": sorted({web.site(key) for key in web.live}),
        "crawl": {
            "name": web.holdings.name,
            "pages": len(sampler.held_pages),
            "pages_elsewhere": len(web.holdings.pages) - len(sampler.held_pages),
        },
        "sample": {
            "pages": len(web.live),
            "dead": len(web.dead),
            "sighted": len(ranked),
            "hosts_drawn": len(design.hosts),
            "hosts_to_draw_from": design.host_population,
        },
        "quantity": {
            **_widened_for_hosts(quantity.share, web, undrawn).to_data(),
            "method": "census" if quantity.is_exact else "corrected",
            "pages": round(quantity.pages),
            "breadth_first": _samples(web, sampler.breadth_first),
            "random_hosts": _samples(web, sampler.random_hosts),
        },
        "quality": quality(ranking, ranked, design.topics) | {"curve": curve(ranking, ranked)},
        "resources": resource_coverage(web),
        "missing": [
            {"url": web.address(key), "pagerank": round(ranks[key], 8)}
            for key in missing
            if key in web.live
        ],
    }


def _samples(web: SampledWeb, samples: Sequence[Sample]) -> dict[str, Any] | None:
    counts, rows = [], []
    for sample in samples:
        live = {key for key in map(web.landing, sample.keys) if key in web.live}
        counts.append(count := Count(sum(map(web.is_held, live)), len(live)))
        dead = sum(key in web.dead for key in sample.keys)
        share = share_of(count).to_data() if live else dict.fromkeys(Share._fields)
        rows.append({"name": sample.name, **count._asdict(), "dead": dead, **share})
    mean = mean_share(counts)
    return mean.to_data() | {"samples": rows} if mean else None


def _widened_for_hosts(share: Share, web: SampledWeb, undrawn: float) -> Share:
    """The drawn hosts stand for others, so the differences between hosts add to the doubt."""
    if not undrawn:
        return share
    linked = web.linked()
    pages = Counter(map(web.site, linked))
    held = Counter(web.site(key) for key in linked if web.is_held(key))
    if len(pages) < 2:
        return Share(share.estimate, 0, 1)
    ratio, mean_pages = held.total() / pages.total(), pages.total() / len(pages)
    squares = sum((held[site] - ratio * count) ** 2 for site, count in pages.items())
    deviation = math.sqrt(squares / (len(pages) - 1) * undrawn) / mean_pages
    reach = student_reach(deviation, len(pages))
    estimate, low, high = share
    return Share(
        estimate,
        max(0, estimate - math.hypot(estimate - low, reach)),
        min(1, estimate + math.hypot(high - estimate, reach)),
    )
