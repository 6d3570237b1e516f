from contextlib import ExitStack

import httpx
import pytest

from deepweb_spiders.errors import InputError
from deepweb_spiders.store.open import open_store
from deepweb_spiders.web.server import token_for
from tests.support.commands import deepweb
from tests.support.stores import book_shops

RENAME = {"source": "south", "old": "No. 2", "new": "price"}


@pytest.fixture
def visit(start_console):
    """Starts a console on a filled store, and gives a client for it."""
    with open_store("deepweb.db") as store, ExitStack() as clients:
        store.write(book_shops())

        def client(*options):
            base = start_console(*options).partition("?")[0]
            return clients.enter_context(
                httpx.Client(base_url=base, trust_env=False, follow_redirects=True)
            )

        yield client


def test_only_loopback_names_are_served_without_a_token(visit):
    client = visit()
    hosts = {"localhost:8765": 200, "[::1]:1": 200, "other.example": 400, "127.0.0.1.example": 400}
    for host, status in hosts.items():
        assert client.get("/sources", headers={"Host": host}).status_code == status


def test_another_site_may_link_but_not_post(visit):
    client = visit()
    for headers in (
        {"Origin": "http://other.example"},
        {"Origin": "http://127.0.0.1:9999"},
        {"Origin": "null"},
        {"Sec-Fetch-Site": "cross-site"},
    ):
        assert client.post("/data/records/rename", data=RENAME, headers=headers).status_code == 403
    assert "No. 2" in client.get("/data/records?source=south").text
    link = {"Sec-Fetch-Site": "cross-site", "Sec-Fetch-Dest": "document"}
    assert client.get("/sources", headers=link).status_code == 200


def test_a_token_is_needed_beyond_loopback(visit):
    assert token_for("127.0.0.1", None) is None
    with pytest.raises(InputError, match="at least 12"):
        token_for("0.0.0.0", "short")
    token = token_for("0.0.0.0", None)
    client = visit(f"--token={token}")
    client.headers["Host"] = "console.example"
    for address in ("/sources", "/static/console.css", "/sources?token=wröng"):
        assert client.get(address).status_code == 401
    assert client.get("/sources", headers={"Authorization": f"Bearer {token}"}).status_code == 200
    entered = client.get(f"/sources?page=1&token={token}")
    assert (entered.status_code, entered.url.query) == (200, b"page=1")
    assert client.get("/objects").status_code == 200


def test_mistakes_get_a_page_that_names_them(visit):
    client = visit()
    for address, status, message in [
        ("/nowhere", 404, "Nothing here"),
        ("/sources/east", 404, "no such source"),
        ("/sources?page=x", 400, "page: "),
        ("/data/record", 400, "no collection"),
        ("/data/records?source=north&f.price=cheap", 400, "price needs a number"),
        ("/data/records/export?format=exe", 400, "format must be"),
    ]:
        response = client.get(address)
        assert (response.status_code, message in response.text) == (status, True), address


def test_serve_listens_on_loopback_and_names_a_port_in_use(start_console):
    address = httpx.URL(start_console())
    assert (address.host, httpx.get(address, trust_env=False).status_code) == ("127.0.0.1", 200)
    refused = deepweb("serve", "--port", address.port, check=False)
    assert (refused.returncode, refused.stderr.count("\n")) == (1, 1)
    assert "already in use" in refused.stderr
