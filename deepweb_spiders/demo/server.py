"""Serve a site, written as one function, on loopback."""

from __future__ import annotations

import threading
import time
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field
from http.cookies import SimpleCookie
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import parse_qsl, urlsplit


@dataclass(frozen=True)
class Request:
    method: str
    target: str
    headers: Mapping[str, str]  # names in lower case
    body: bytes
    received_at: float

    @property
    def path(self) -> str:
        return urlsplit(self.target).path

    @property
    def cookies(self) -> dict[str, str]:
        jar = SimpleCookie(self.headers.get("cookie", ""))
        return {name: cookie.value for name, cookie in jar.items()}

    def parameters(self, charset: str = "utf-8") -> dict[str, str]:
        """The query string and a form-encoded body, together."""
        encoded = f"{urlsplit(self.target).query}&{self.body.decode('latin-1')}"
        return dict(parse_qsl(encoded, keep_blank_values=True, encoding=charset))


@dataclass(frozen=True)
class Response:
    body: str | bytes = ""
    status: int = 200
    headers: Mapping[str, str] = field(default_factory=dict)
    charset: str = "utf-8"


Site = Callable[[Request], Response]


class Server(ThreadingHTTPServer):
    request_queue_size = 128

    def __init__(self, site: Site, host: str, port: int) -> None:
        super().__init__((host, port), _Exchange)
        self.site = site
        self.url = f"http://{host}:{self.server_port}/"
        self.log: list[Request] = []


class _Exchange(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True
    server: Server

    def do_GET(self) -> None:
        headers = {name.lower(): value for name, value in self.headers.items()}
        sent = self.rfile.read(int(headers.get("content-length", 0)))
        request = Request(self.command, self.path, headers, sent, time.monotonic())
        self.server.log.append(request)
        response = self.server.site(request)
        body = response.body
        if isinstance(body, str):
            body = body.encode(response.charset, "xmlcharrefreplace")
        self.send_response_only(response.status)
        standard = {"Content-Type": f"text/html; charset={response.charset}"}
        for name, value in {**standard, "Content-Length": len(body), **response.headers}.items():
            self.send_header(name, str(value))
        self.end_headers()
        self.wfile.write(body)

    do_POST = do_GET

    def handle(self) -> None:
        with suppress(ConnectionError):
            super().handle()


@contextmanager
def serve(site: Site, host: str = "127.0.0.1", port: int = 0) -> Iterator[Server]:
    with Server(site, host, port) as server:
        threading.Thread(target=server.serve_forever, args=(0.02,), daemon=True).start()
        try:
            yield server
        finally:
            server.shutdown()
