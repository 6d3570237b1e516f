"""The share of embedded resources that is held: how much of the held pages can still be shown."""

from __future__ import annotations

from typing import Any

from deepweb_spiders.coverage.addresses import address_key
from deepweb_spiders.coverage.sampled import SampledWeb
from deepweb_spiders.coverage.shares import Count, share_of


def resource_coverage(web: SampledWeb) -> dict[str, Any] | None:
    """None if the crawl lists no resources, since it then says nothing about them."""
    holdings = web.holdings
    archived = [urls for key, urls in holdings.embedded.items() if web.is_page(key)]
    pages = archived or [page.resources for key, page in web.live.items() if web.is_held(key)]
    needs = [set(map(address_key, urls)) for urls in pages]
    needed = set().union(*needs)
    held = {key for key in needed if key in holdings}
    if not needed or not (held or holdings.resources or archived):
        return None
    return share_of(Count(len(held), len(needed))).to_data() | {
        "held": len(held),
        "resources": len(needed),
        "pages": len(needs),
        "whole_pages": sum(need <= held for need in needs),
        "read_from": "archive" if archived else "sample",
    }
