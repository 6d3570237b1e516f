import asyncio
import socket
from pathlib import Path

import pytest

from deepweb_spiders.crawl.addresses import GuardedResolver, network_of
from deepweb_spiders.crawl.errors import Refused
from deepweb_spiders.crawl.visit import Visit
from deepweb_spiders.demo.server import Response, serve
from deepweb_spiders.errors import DeepwebError, InputError
from deepweb_spiders.page.request import HttpRequest
from tests.support.walker import Walker, pages, paths, redirect, tree

# Only ever given out by the fake resolver, in tests where every connection goes to loopback.
PUBLIC = "93.184.216.34"


@pytest.fixture
def names(monkeypatch):
    """A fake resolver: host -> its answers in turn, of which the last repeats."""
    answers, real = {}, socket.getaddrinfo

    def look_up(host, port, *arguments, **options):
        if host.startswith("127."):
            return real(host, port, *arguments, **options)
        if host not in answers:
            raise socket.gaierror(socket.EAI_NONAME, "unknown")
        address = answers[host].pop(0) if len(answers[host]) > 1 else answers[host][0]
        return [(socket.AF_INET, socket.SOCK_STREAM, 6, "", (address, port))]

    def connect(self, address, real=socket.socket.connect):
        assert address[0] == "127.0.0.1", "a test must not leave this machine"
        return real(self, address)

    monkeypatch.setattr(socket, "getaddrinfo", look_up)
    monkeypatch.setattr(socket.socket, "connect", connect)
    return answers


@pytest.mark.parametrize(
    ("network", "addresses"),
    [
        ("public", f"{PUBLIC} 2606:2800::1"),
        ("loopback", "127.0.0.9 ::1 0.0.0.0 ::ffff:127.0.0.1"),
        ("link-local", "169.254.1.1 fe80::1 64:ff9b::a9fe:101"),
        ("private", "10.0.0.1 192.168.1.1 100.64.0.1 fd00::1 2002:a00:1:: 224.0.0.1"),
    ],
)
def test_kinds_of_address(network, addresses):
    assert {network_of(address) for address in addresses.split()} == {network}


def test_a_private_seed_opens_only_its_own_kind_of_network(names):
    names.update({"wiki.example.com": ["10.0.0.2"], "odd.example.com": ["169.254.1.1"]})

    async def resolve(host):
        return await GuardedResolver(["private"]).resolve(host)

    assert asyncio.run(resolve("wiki.example.com"))[0]["host"] == "10.0.0.2"
    with pytest.raises(Refused, match="link-local"):
        asyncio.run(resolve("odd.example.com"))


def test_a_name_that_turns_private_is_not_connected_to(crawl, names):
    names["example.com"] = [PUBLIC, "127.0.0.1"]
    with serve(tree(1)) as server, pytest.raises(DeepwebError, match="has a loopback address"):
        crawl(f"http://example.com:{server.server_port}/")
    assert server.log == []


def test_scope_and_addresses_hold_through_a_proxy(crawl, stored, names, monkeypatch):
    names.update(
        {"example.com": [PUBLIC], "a.example.com": [PUBLIC], "b.example.com": ["10.0.0.1"]}
    )
    others = [f"http://{host}/" for host in ("a.example.com", "b.example.com", "example.org")]
    with serve(pages(dict.fromkeys(others, Response()))) as proxy:
        monkeypatch.setenv("http_proxy", proxy.url)
        crawl("http://example.com/")
    assert {request.headers["host"] for request in proxy.log} == {"example.com", "a.example.com"}
    assert sorted(row["reason"] for row in stored("failures")) == [
        "b.example.com has a private address, and the seed does not",
        "it is outside example.com",
    ]


def test_a_proxy_that_cannot_be_used_is_not_passed_by(crawl, monkeypatch):
    monkeypatch.setenv("all_proxy", "socks5://user:secret@unused.invalid")
    with serve(tree(1)) as server, pytest.raises(InputError, match=r"^a socks5 proxy cannot"):
        crawl(server.url)
    assert server.log == []


def test_links_and_redirects_neither_leave_nor_write(crawl, stored):
    with serve(tree(1)) as other:
        site = {
            other.url: Response(),
            "/away": redirect(other.url),
            "/refresh": Response(f"<meta http-equiv=refresh content='0; url={other.url}'>"),
            "/file": redirect("file:///nothing"),
            "/bye": redirect("/logout"),
            "/posts/3/delete": Response(),
            "/moved": Response("<meta http-equiv=refresh content='0; url=here'>"),
            "/here": Response("<li>here"),
        }
        with serve(pages(site)) as server:
            crawl(server.url)
    assert other.log == []
    assert {"/logout", "/posts/3/delete"}.isdisjoint(paths(server))
    assert (len(stored("failures")), paths(server).count("/here")) == (6, 2)


def test_sessions_keep_their_own_cookies_and_redirects_change_the_method(crawl):
    class Asking(Walker):
        async def visit(self, job, task):
            for path, session in [("in", "a"), ("kept", "a"), ("end", "b")]:
                await self.fetch(job, HttpRequest(task.url + path, "POST", b"q"), session=session)
            job.forget_session("a")
            return Visit(task, await self.fetch(job, HttpRequest(task.url + "end"), session="a"))

    site = {"/in": redirect("/end", **{"Set-Cookie": "s=1"}), "/kept": redirect("/end", 307)}
    with serve(pages(site | {"/end": Response()})) as server:
        crawl(server.url, Asking)
    assert [(r.body, r.cookies) for r in server.log if r.path == "/end"] == [
        (b"", {"s": "1"}),
        (b"q", {"s": "1"}),
        (b"q", {}),
        (b"", {}),
    ]


def test_users_secrets_go_to_their_site_alone_and_are_never_kept(crawl, names, capfd, caplog):
    names.update({host: ["127.0.0.1"] for host in ("example.com", "a.example.com", "example.org")})
    Path("headers.txt").write_text("[example.com]\nAuthorization: Bearer t0ps3cret\nCookie: a=b\n")
    Path("cookies.txt").write_text("#HttpOnly_example.com\tFALSE\t/\tFALSE\t0\tid\tc00kie-value\n")

    def echo(request):
        sent = f"{request.headers.get('authorization')} {request.cookies.get('id')}"
        return Response(f"<li>{sent}</li><a href='//a.example.com:{server.server_port}/'>a</a>")

    with serve(echo) as server:
        crawl(
            [f"http://example.{end}:{server.server_port}/" for end in ("com", "org")],
            output=Path("out.csv"),
            DEEPWEB_HEADERS="headers.txt",
            DEEPWEB_COOKIES="cookies.txt",
            LOG_LEVEL="DEBUG",
        )
    for request in server.log:
        is_own = request.headers["host"].startswith("example.com")
        assert request.cookies == ({"a": "b", "id": "c00kie-value"} if is_own else {})
        assert ("authorization" in request.headers) == is_own
    assert len(server.log) == 6
    assert "Bearer [hidden] [hidden]" in Path("out.csv").read_text()
    kept = b"".join(path.read_bytes() for path in Path().glob("deepweb.db*"))
    kept += "".join([*capfd.readouterr(), caplog.text]).encode()
    assert b"t0ps3cret" not in kept
    assert b"c00kie-value" not in kept
