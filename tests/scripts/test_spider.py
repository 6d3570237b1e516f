import json
import os
import re
import sqlite3
import subprocess
import sys
import threading
from collections import Counter
from contextlib import ExitStack, closing
from pathlib import Path

import pymongo

from deepweb_spiders.demo.archive import ARCHIVE_SCRIPT, Archive
from deepweb_spiders.demo.server import Response, serve
from deepweb_spiders.forms.classifier import BIAS, FORMAT
from deepweb_spiders.forms.model import KINDS
from deepweb_spiders.store.open import open_store
from tests.support.commands import deepweb, json_lines
from tests.support.script_runs import assert_holds_archive, boded, fields_of, links_of

PROJECT = Path(__file__).parents[2]


def run(script, url, *options, **more):
    if isinstance(script, str):
        Path("script.xml").write_text(script)
        script = "script.xml"
    return deepweb("run", script, "--url", url, "--delay", 0, *options, **more)


def pages_asked(server):
    return Counter(request.target for request in server.log if request.path != "/robots.txt")


def test_the_archive_across_a_stop_with_each_page_fetched_once(store):
    archive = Archive()
    with serve(archive) as server:
        assert "stopped" in run(ARCHIVE_SCRIPT, server.url, "--max-requests", 70).stdout
        assert len(server.log) == 70
        done = run(ARCHIVE_SCRIPT, server.url, "-o", "out.jsonl")
    assert_holds_archive(store, archive)
    assert set(pages_asked(server).values()) == {1}
    assert "3 MainCat, 7 SubCat, 90 Paper, 30 Author" in done.stdout
    assert len(json_lines(Path("out.jsonl").read_text())) == 130
    deepweb("export", "objects", "-o", "archive.sqlite")
    with closing(sqlite3.connect("archive.sqlite")) as database:
        assert database.execute("PRAGMA foreign_key_check").fetchall() == []
        assert database.execute("SELECT count(*) FROM Paper").fetchone() == (90,)


def test_three_workers_with_the_owner_killed(mongo_url, redis_url):
    archive, workers, asked, halfway, killed = (
        Archive(),
        {},
        [],
        threading.Event(),
        threading.Event(),
    )

    def site(request):
        asked.append(request.headers["user-agent"])
        if len(asked) == 70:
            halfway.set()
        if len(asked) >= 70:
            killed.wait(60)
        return archive(request)

    settings = {"DEEPWEB_STORE": mongo_url, "REDIS_URL": redis_url, "DOWNLOAD_DELAY": 0}
    settings |= {"DEEPWEB_LEASE_SECONDS": 3, "DEEPWEB_FLUSH_SECONDS": 0.02}
    environment = {**os.environ, "SCRAPY_SETTINGS_MODULE": "deepweb_spiders.settings"}
    with serve(site) as server, ExitStack() as stack:
        for name in ("one", "two", "three"):
            command = [sys.executable, "-m", "scrapy", "crawl", "script"]
            command += ["-a", f"script={ARCHIVE_SCRIPT}", "-a", f"start_urls={server.url}"]
            command += [
                f"-s{key}={value}" for key, value in {**settings, "USER_AGENT": name}.items()
            ]
            workers[name] = stack.enter_context(subprocess.Popen(command, env=environment))
            stack.callback(workers[name].kill)
        assert halfway.wait(120)
        workers.pop(asked[-1]).kill()
        killed.set()
        assert [worker.wait(120) for worker in workers.values()] == [0, 0]
    assert len(set(asked)) > 1
    with open_store(mongo_url) as store:
        assert_holds_archive(store, archive)

    manual = (PROJECT / "docs/scripts.md").read_text()
    pipeline = json.loads(re.search(r"<!-- pipeline -->\n```json(.*?)```", manual, re.S)[1])
    question = ["Paper", "Author.Name=Ada Alder", "MainCat.Name=Databases"]
    expected = json_lines(deepweb("objects", *question, "--json", "--store", mongo_url).stdout)
    with pymongo.MongoClient(mongo_url) as client:
        found = [paper["_id"] for paper in client.get_database().objects.aggregate(pipeline)]
    assert sorted(found) == sorted(paper["_id"] for paper in expected) != []


class Library:
    """A login, then a search that is kept in the session and paged at one address."""

    def __init__(self, session_length=1000):
        self.sessions, self.tokens, self.session_length = {}, set(), session_length

    def form(self, action, controls):
        self.tokens.add(token := os.urandom(16).hex())
        hidden = f"<input type=hidden name=csrf_token value={token}>"
        return f"<form method=post action={action}>{hidden}{controls}</form>"

    def __call__(self, request):
        sent = request.parameters()
        if request.method == "POST":
            if sent.get("csrf_token") not in self.tokens:
                return Response("stale", 400)
            self.tokens.remove(sent["csrf_token"])
        if sent.get("pw") == "open sesame":
            self.sessions[name := os.urandom(8).hex()] = {"left": self.session_length}
            return Response("", 303, {"Location": "/home", "Set-Cookie": f"s={name}"})
        session = self.sessions.get(request.cookies.get("s"), {"left": 0})
        session["left"] -= 1
        if session["left"] < 0 or request.path == "/":
            login = "<input name=user><input type=password name=pw><button>Sign in</button>"
            return Response(self.form("/login", login))
        if request.path == "/search":
            session["genre"] = sent["genre"]
            return Response("", 303, {"Location": "/results?page=1"})
        if request.path == "/results":
            page = int(sent["page"])
            onward = f"<a href=/results?page={page + 1}>Next</a>" * (page < 3)
            return Response(f"<li><a href=/book/{session['genre']}{page}>More</a></li>{onward}")
        if request.path == "/home":
            genres = "<select name=genre><option>art<option>law</select><button>Search</button>"
            return Response(self.form("/search", genres))
        return Response(f"<h1>{request.path.removeprefix('/book/')}</h1>")


LIBRARY = boded("""
  <PAGE name="Start"><EVENT xpath="//form" type="Submit" page="Search">
    <INPUT name="user" value="ada"/><INPUT name="pw" env="LIBRARY_PASSWORD"/></EVENT></PAGE>
  <PAGE name="Search"><FOREACH name="Genre" xpath="//option"><VAR name="Name" xpath="."/>
    <EVENT xpath="//form" page="List"><INPUT name="genre" var="Name"/></EVENT></FOREACH></PAGE>
  <PAGE name="List"><FOREACH name="Row" xpath="//li"><EVENT xpath="a" page="Book"/></FOREACH>
    <EVENT type="Next" xpath="//a[.='Next']"/></PAGE>
  <PAGE name="Book"><VAR name="Title" xpath="//h1"/></PAGE>""")
SHELVES = [(genre, f"{genre}{page}") for genre in ("art", "law") for page in (1, 2, 3)]


def test_a_login_is_renewed_and_its_secret_is_kept_nowhere(store, monkeypatch):
    with serve(Library(session_length=9)) as server:
        unset = run(LIBRARY, server.url, check=False)
        assert "line 3: the environment variable LIBRARY_PASSWORD is not set" in unset.stderr
        assert not server.log
        monkeypatch.setenv("LIBRARY_PASSWORD", "wrong")
        assert "refused the login" in run(LIBRARY, server.url, check=False).stdout
        assert [request.method for request in server.log].count("POST") == 1
        monkeypatch.setenv("LIBRARY_PASSWORD", "open sesame")
        said = [run(LIBRARY, server.url, *more) for more in (["--max-requests", 14], [])]
    assert links_of(store) == SHELVES
    assert not store.count("failures")
    kept = b"".join(path.read_bytes() for path in Path().glob("deepweb.db*"))
    assert b"sesame" not in kept + "".join(done.stdout + done.stderr for done in said).encode()


def test_postbacks_functions_failures_and_what_the_summary_says(store, monkeypatch):
    def site(request):
        if request.path.startswith("/item"):
            return Response("<h1>Code 1</h1>") if request.path == "/item1" else Response("", 404)
        page = int(request.parameters().get("__EVENTARGUMENT", 1))
        onward = f"""<a href="javascript:__doPostBack('grid','{page + 1}')">Next</a>""" * (page < 2)
        return Response(
            "<form method=post><input type=hidden name=__VIEWSTATE value=x>"
            f"<li><a href=/item{page}>item {page}</a></li>{onward}</form>"
            "<form id=order method=post action=/buy><input name=card><button>Buy</button></form>"
        )

    script = boded("""<PAGE name="Start"><FOREACH name="Item" xpath="//li">
        <VAR name="Name" xpath="a"/><VAR name="Size" xpath="b"/><BODEDLET code="loud"/>
        <EVENT xpath="a" page="Item"/></FOREACH>
        <EVENT type="Next" xpath="//a[.='Next']"/><EVENT xpath="//form[@id]" page="Item"/></PAGE>
      <PAGE name="Item"><VAR name="Code" xpath="//h1"/></PAGE>
      <CLASS name="Item" key="Code"><FIELD name="Code"/><FIELD name="Name" length="2"/></CLASS>""")
    Path("mine.py").write_text("def loud(call):\n return {'Name': call.variables['Name'].upper()}")
    monkeypatch.setenv("PYTHONPATH", os.getcwd(), prepend=os.pathsep)
    with serve(site) as server:
        assert "line 3: no function 'loud'" in run(script, server.url, check=False).stderr
        said = run(script, server.url, "-s", 'DEEPWEB_BODEDLETS={"loud": "mine.loud"}').stdout
    assert fields_of(store, "Item") == [{"Name": "ITEM 1", "Code": "Code 1"}, {"Name": "ITEM 2"}]
    assert "/buy" not in pages_asked(server)
    assert "line 3: VAR Size found nothing" in said
    assert "line 5: the EVENT was not always done" in said
    assert "Item.Name: 2 failed validation" in said
    assert "1 page failed" in said


def test_the_users_form_model_judges_an_events_form():
    form = "<form method=post action=/list><input name=q><button>Go</button></form>"
    script = boded("""<PAGE name="Start"><EVENT xpath="//form" page="List">
      <INPUT name="q" value="owl"/></EVENT></PAGE><PAGE name="List"/>""")
    all_are_orders = {BIAS: [20.0 * (kind == "order") for kind in KINDS]}
    Path("model.json").write_text(json.dumps({"format": FORMAT, "weights": all_are_orders}))
    with serve(lambda _: Response(form)) as server:
        said = run(script, server.url, "-s", "DEEPWEB_FORM_MODEL=model.json").stdout
        assert "the form is not sent" in said
        assert "/list" not in pages_asked(server)
        run(script, server.url)
        assert "/list" in pages_asked(server)
