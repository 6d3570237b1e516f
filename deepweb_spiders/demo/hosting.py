"""All the demo's sites at once, under the names that the docs' examples use."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from typing import NamedTuple

from deepweb_spiders.demo.archive import Archive
from deepweb_spiders.demo.catalogs import Catalog, demo_sites
from deepweb_spiders.demo.server import Server, Site, serve
from deepweb_spiders.demo.video import VideoSite


class Demo(NamedTuple):
    catalogs: list[tuple[Catalog, Server]]
    video: Server
    archive: Server

    @property
    def variables(self) -> dict[str, str]:
        addresses = [server.url for _, server in self.catalogs]
        return {
            "SITE": addresses[0],
            "SITES": " ".join(addresses),
            "VIDEO_SITE": self.video.url,
            "ARCHIVE_SITE": self.archive.url,
        }


@contextmanager
def hosted_demo(first_port: int = 0) -> Iterator[Demo]:
    """Serve on the ports from `first_port` up, or on any free ones where those are taken."""
    catalogs = list(demo_sites().values())
    sites: list[Site] = [*catalogs, VideoSite(), Archive()]
    with ExitStack() as stack:
        servers = []
        for offset, site in enumerate(sites):
            try:
                servers.append(
                    stack.enter_context(serve(site, port=first_port and first_port + offset))
                )
            except OSError:
                servers.append(stack.enter_context(serve(site)))
        yield Demo(list(zip(catalogs, servers, strict=False)), *servers[-2:])
