"""Named cookie jars for each job, and users' own cookies and headers for their site alone."""

from __future__ import annotations

from copy import copy
from urllib.parse import urlsplit

from scrapy import Request
from scrapy.http import Response
from scrapy.http.cookies import CookieJar

from deepweb_spiders.crawl.credentials import cookie_pairs
from deepweb_spiders.crawl.trip import Trip, trip_of


class Sessions:
    def process_request(self, request: Request) -> None:
        if not (trip := trip_of(request)):
            return
        jar = _jar(trip)
        if len(jar.jar):
            jar.add_cookie_header(request)
        own = trip.job.runner.worker.credentials.headers.get(trip.host_site)
        if own and not _is_downgraded(trip):
            for name, value in own.items():
                if name == "Cookie":
                    # A cookie that the site has renewed since takes the place of the user's.
                    renewed = (request.headers.get(b"Cookie") or b"").decode(errors="replace")
                    cookies = dict(cookie_pairs(value) + cookie_pairs(renewed))
                    value = "; ".join(map("=".join, cookies.items()))
                request.headers[name] = value

    def process_response(self, request: Request, response: Response) -> Response:
        if b"Set-Cookie" in response.headers and (trip := trip_of(request)):
            _jar(trip).extract_cookies(response, request)
        return response


def _jar(trip: Trip) -> CookieJar:
    job = trip.job
    jar = job.sessions.get(trip.session)
    if jar is None:
        jar = job.sessions[trip.session] = CookieJar()
        for cookie in map(copy, job.runner.worker.credentials.cookies(job.site)):
            if "." not in cookie.domain:
                cookie.domain += ".local"  # how http.cookiejar spells a host with no dot
            jar.set_cookie(cookie)
        jar.policy.strict_ns_domain = jar.policy.DomainStrictNonDomain  # type: ignore[attr-defined]
    return jar


def _is_downgraded(trip: Trip) -> bool:
    """Whether the user asked for HTTPS and a link or redirect has led to plain HTTP."""
    return trip.address.scheme == "http" and all(
        urlsplit(seed).scheme == "https" for seed in trip.job.seeds
    )
