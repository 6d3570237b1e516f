"""Keeps a crawl on its own site, off private addresses, and away from links that write."""

from __future__ import annotations

from urllib.parse import urlsplit

from scrapy import Request

from deepweb_spiders.crawl.addresses import PUBLIC, check_networks, networks_of
from deepweb_spiders.crawl.errors import Refused
from deepweb_spiders.crawl.job import Job
from deepweb_spiders.crawl.proxies import Proxies
from deepweb_spiders.crawl.trip import trip_of
from deepweb_spiders.forms.safety import link_refusal
from deepweb_spiders.page.urls import in_scope


class Scope:
    def __init__(self) -> None:
        self._proxies = Proxies()

    async def process_request(self, request: Request) -> None:
        if not (trip := trip_of(request)):
            return
        job, address, url = trip.job, trip.address, request.url
        # Parsers disagree about which part of such an address is the host.
        if "@" in address.netloc or "\\" in address.netloc:
            raise Refused("its address holds a login", url)
        if trip.host_site != job.site and not in_scope(url, job.site):
            raise Refused(f"it is outside {job.site}", url)
        if (refusal := link_refusal(url)) and url not in job.seeds:
            raise Refused(f"it may change something: {refusal}", url)
        if job.run.networks is None:
            job.run.networks = await _seed_networks(job)
        # Without a proxy, the download handler checks the address that it connects to.
        if proxy := request.meta.get("proxy") or self._proxies.for_address(*address[:2]):
            request.meta["proxy"] = proxy
            host = address.hostname or ""
            check_networks(host, await networks_of(host), job.run.networks)


async def _seed_networks(job: Job) -> list[str]:
    """The private networks that the user pointed at. Decided once, so that DNS cannot widen it."""
    networks: set[str] = set()
    for host in {urlsplit(seed).hostname or "" for seed in job.seeds}:
        found = await networks_of(host)
        if PUBLIC not in found:
            networks |= found
    return sorted(networks)
