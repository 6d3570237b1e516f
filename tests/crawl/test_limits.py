import datetime
import gzip
import ipaddress
import ssl
import threading
import time
import tracemalloc
from contextlib import contextmanager, suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from itertools import repeat
from pathlib import Path

import brotli
import pytest
from cryptography import x509
from cryptography.hazmat.primitives import hashes, serialization
from cryptography.hazmat.primitives.asymmetric import ec

from deepweb_spiders.crawl import download
from deepweb_spiders.demo.server import Response, serve
from deepweb_spiders.errors import DeepwebError
from tests.support.walker import paths, redirect


@contextmanager
def streaming(headers, chunks, tls=None):
    """A site whose /odd sends whatever `chunks` gives, beside one good page."""

    class Handler(BaseHTTPRequestHandler):
        def do_GET(self):
            is_odd = self.path == "/odd"
            self.send_response_only(200)
            for name, value in headers.items() if is_odd else ():
                self.send_header(name, value)
            self.end_headers()
            with suppress(ConnectionError):
                for chunk in chunks() if is_odd else [b"<li>fine</li><a href=/odd>odd</a>"]:
                    self.wfile.write(chunk)

    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        if tls:
            server.socket = tls.wrap_socket(server.socket, server_side=True)
        threading.Thread(target=server.serve_forever, args=(0.02,), daemon=True).start()
        try:
            yield f"{'https' if tls else 'http'}://127.0.0.1:{server.server_port}/"
        finally:
            server.shutdown()


def endless():
    return repeat(b" " * 65536)


def drip():
    while True:
        time.sleep(0.05)
        yield b" "


@pytest.mark.parametrize(
    ("headers", "chunks", "timeout", "reason"),
    [
        ({}, endless, 60, "larger than 32 MB"),
        ({"Content-Length": 10**10}, drip, 60, "larger than 32 MB"),
        ({}, drip, 1, "longer than 1 s"),
        ({"Content-Length": 99}, lambda: [b"<li>half"], 60, "cut short"),
        ({"Content-Encoding": "gzip"}, lambda: [b"<li>not gzip"], 60, "garbled"),
        ({}, lambda: [b"<div>" * 5000], 60, "deeper than"),
    ],
)
def test_a_body_past_a_limit_is_a_recorded_failure(crawl, stored, headers, chunks, timeout, reason):
    with streaming(headers, chunks) as url:
        assert crawl(url, DOWNLOAD_TIMEOUT=timeout).rows == 1
    (failure,) = stored("failures")
    assert reason in failure["reason"]


@pytest.mark.parametrize(
    ("encoding", "compress"),
    [("gzip", gzip.compress), ("br", lambda data: brotli.compress(data, quality=2))],
)
def test_a_small_body_that_unpacks_hugely_is_never_unpacked(
    crawl, stored, monkeypatch, encoding, compress
):
    monkeypatch.setattr(download, "MAX_PAGE_BYTES", 1 << 20)
    packed = compress(bytes(64 << 20))
    with streaming({"Content-Encoding": encoding}, lambda: [packed]) as url:
        crawl(url)  # so that imports are not measured
        tracemalloc.start()
        crawl(url)
        peak = tracemalloc.get_traced_memory()[1]
        tracemalloc.stop()
    assert "larger than" in stored("failures")[0]["reason"]
    assert peak < 16 << 20


def test_endless_redirects_are_a_recorded_failure(crawl, stored):
    def onward(request):
        is_odd = request.path.startswith("/odd")
        return redirect(request.path + "d") if is_odd else Response("<li>fine<a href=/odd></a>")

    with serve(onward) as server:
        assert crawl(server.url).rows == 1
    assert [row["reason"] for row in stored("failures")] == ["it redirects more than 20 times"]
    assert sum(path.startswith("/odd") for path in paths(server)) == 21


def test_media_is_not_downloaded(crawl, stored):
    with streaming({"Content-Type": "video/mp4"}, endless) as url:
        crawl(url)
    assert (stored("failures"), len(stored("pages"))) == ([], 2)


def self_signed():
    key = ec.generate_private_key(ec.SECP256R1())
    name = x509.Name([x509.NameAttribute(x509.NameOID.COMMON_NAME, "test")])
    today, day = datetime.datetime.now(datetime.UTC), datetime.timedelta(days=1)
    host = x509.SubjectAlternativeName([x509.IPAddress(ipaddress.ip_address("127.0.0.1"))])
    builder = x509.CertificateBuilder(name, name, key.public_key(), 1, today - day, today + day)
    certificate = builder.add_extension(host, critical=False).sign(key, hashes.SHA256())
    pem, plain = serialization.Encoding.PEM, serialization.NoEncryption()
    secret = key.private_bytes(pem, serialization.PrivateFormat.PKCS8, plain)
    Path("site.pem").write_bytes(certificate.public_bytes(pem) + secret)
    context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    context.load_cert_chain("site.pem")
    return context


def test_certificates_are_verified(crawl, monkeypatch):
    with streaming({}, list, self_signed()) as url:
        with pytest.raises(DeepwebError, match=r"certificate .* is not trusted"):
            crawl(url)
        monkeypatch.setenv("SSL_CERT_FILE", "site.pem")
        assert crawl(url).rows == 1
