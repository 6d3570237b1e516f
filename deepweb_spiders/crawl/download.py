"""The download handler: one exchange on aiohttp, within the limits on size, time and address."""

from __future__ import annotations

import os
import re
import ssl
from functools import cached_property
from typing import Self

import aiohttp
from scrapy import Request
from scrapy.crawler import Crawler
from scrapy.http import Headers, Response
from yarl import URL

from deepweb_spiders.crawl.addresses import GuardedResolver
from deepweb_spiders.crawl.errors import FetchFailed, Interrupted, NotConnected
from deepweb_spiders.crawl.trip import Purpose, trip_of
from deepweb_spiders.limits import MAX_PAGE_BYTES

MAX_ROBOTS_BYTES = 512 * 1024  # RFC 9309 lets a crawler ignore the rest
MAX_HEADER_BYTES = 64 * 1024
CONNECT_SECONDS = 15
_TEXT = re.compile(
    r"\s*(?:$|text/(?!event-stream)|application/[^;]*(?:\bxml|html|json|script)\b)", re.I
)


class DownloadHandler:
    lazy = True

    def __init__(self, timeout: float, verifies: bool) -> None:
        self._timeout = aiohttp.ClientTimeout(timeout, sock_connect=min(timeout, CONNECT_SECONDS))
        self._verifies = verifies
        # Connections are pooled apart, or a job could borrow one to an address closed to it.
        self._pools: dict[tuple[str, ...] | None, aiohttp.ClientSession] = {}

    @classmethod
    def from_crawler(cls, crawler: Crawler) -> Self:
        settings = crawler.settings
        return cls(
            settings.getfloat("DOWNLOAD_TIMEOUT"), settings.getbool("DOWNLOAD_VERIFY_CERTIFICATES")
        )

    async def download_request(self, request: Request) -> Response:
        trip, proxy = trip_of(request), request.meta.get("proxy")
        # Through a proxy, only the proxy is connected to; the scope middleware checks the host.
        networks = tuple(trip.job.run.networks or ()) if trip and not proxy else None
        headers = [
            (name.decode(), value.decode(errors="replace"))
            for name, values in dict.items(request.headers)
            for value in values
        ]
        answer = None
        try:
            answer = await self._pool(networks).request(
                request.method,
                URL(request.url, encoded=True),
                data=request.body or None,
                headers=headers,
                allow_redirects=False,
                proxy=proxy,
                ssl=self._tls if request.url.startswith("https") else True,
            )
            async with answer:
                body = await _read(answer, trip.purpose if trip else "resource")
        except (aiohttp.ClientError, OSError, ValueError) as error:
            raise self._explained(error, has_begun=answer is not None) from None
        return Response(request.url, answer.status, Headers(answer.raw_headers), body)

    async def close(self) -> None:
        for pool in list(self._pools.values()):
            await pool.close()

    @cached_property
    def _tls(self) -> ssl.SSLContext | bool:
        if not self._verifies:
            return False
        context = ssl.create_default_context()
        if not context.get_ca_certs() and not os.environ.get("SSL_CERT_FILE"):
            import certifi  # Python on macOS comes with no authorities

            context.load_verify_locations(certifi.where())
        return context

    def _pool(self, networks: tuple[str, ...] | None) -> aiohttp.ClientSession:
        if networks not in self._pools:
            resolver = aiohttp.ThreadedResolver() if networks is None else GuardedResolver(networks)
            pool = self._pools[networks] = aiohttp.ClientSession(
                connector=aiohttp.TCPConnector(resolver=resolver, limit=0, ttl_dns_cache=60),
                cookie_jar=aiohttp.DummyCookieJar(),
                timeout=self._timeout,
                max_line_size=MAX_HEADER_BYTES,
                max_field_size=MAX_HEADER_BYTES,
            )
            # aiohttp would resend on a dropped connection, unpaced and past the budget.
            pool._retry_connection = False
        return self._pools[networks]

    def _explained(self, error: Exception, has_begun: bool) -> FetchFailed:
        """In our own words, since aiohttp's may quote headers or a proxy's password."""
        match error:
            case aiohttp.ClientConnectorCertificateError():
                cause = getattr(error.certificate_error, "verify_message", "it is not valid")
                return FetchFailed(f"the certificate of {error.host} is not trusted: {cause}")
            case aiohttp.ClientSSLError():
                return FetchFailed(f"{error.host} does not speak TLS on port {error.port}")
            case aiohttp.ClientProxyConnectionError():
                return NotConnected(f"cannot connect to the proxy {error.host}:{error.port}")
            case aiohttp.ClientHttpProxyError():
                return NotConnected(f"the proxy answered {error.status}")
            case aiohttp.ClientConnectorDNSError():
                return NotConnected(f"cannot find the host {error.host}")
            case aiohttp.ClientConnectorError():
                cause = os.strerror(error.errno).lower() if error.errno else "no route"
                return NotConnected(f"cannot connect to {error.host}:{error.port}: {cause}")
            case aiohttp.ConnectionTimeoutError():
                return NotConnected("the host did not take the connection in time")
            case TimeoutError():
                kind = FetchFailed if has_begun else Interrupted
                return kind(f"the answer took longer than {self._timeout.total:g} s")
            case ValueError():
                return FetchFailed("the address or a header is malformed")
            case aiohttp.ClientResponseError():
                return FetchFailed("the answer is not valid HTTP")
        return Interrupted("the answer was cut short or garbled")


async def _read(answer: aiohttp.ClientResponse, purpose: Purpose) -> bytes:
    if purpose == "page" and not _TEXT.match(answer.headers.get("Content-Type", "")):
        return b""
    too_large = f"the page is larger than {MAX_PAGE_BYTES >> 20} MB"
    if purpose != "robots" and (answer.content_length or 0) > MAX_PAGE_BYTES:
        raise FetchFailed(too_large)
    chunks, size = [], 0
    # aiohttp decompresses a piece at a time, so this bounds the decompressed size too.
    while chunk := await answer.content.readany():
        chunks.append(chunk)
        size += len(chunk)
        if purpose == "robots" and size > MAX_ROBOTS_BYTES:
            return b"".join(chunks)[:MAX_ROBOTS_BYTES].rpartition(b"\n")[0]
        if size > MAX_PAGE_BYTES:
            chunks.clear()
            raise FetchFailed(too_large)
    return b"".join(chunks)
