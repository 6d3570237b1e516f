"""A request as plain data."""

from typing import NamedTuple


class HttpRequest(NamedTuple):
    url: str
    method: str = "GET"
    body: bytes = b""
    headers: tuple[tuple[str, str], ...] = ()
