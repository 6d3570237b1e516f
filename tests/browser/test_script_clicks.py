"""The browser as scripts use it, and the gate that all of its requests pass."""

from pathlib import Path

import pytest

from deepweb_spiders.demo.scripted_sites import ScriptedSite
from deepweb_spiders.demo.server import Response, serve
from deepweb_spiders.store.open import open_store
from tests.support.commands import deepweb
from tests.support.script_runs import boded, fields_of

pytestmark = pytest.mark.usefixtures("chromium")


def run(body, url, *options):
    Path("script.xml").write_text(boded(body))
    return deepweb("run", "script.xml", "--url", url, "--delay", 0, *options)


def stored(class_name):
    with open_store("deepweb.db") as store:
        return fields_of(store, class_name)


def test_a_script_types_clicks_and_resumes_in_the_browser():
    site = ScriptedSite("app")
    script = """<PAGE name="Start" browser="yes"><EVENT xpath="//button[@id='go']" page="List">
        <INPUT name="field1" value="lives"/></EVENT></PAGE>
      <PAGE name="List"><FOREACH name="Bird" xpath="//li/a"><VAR name="Name" xpath="."/></FOREACH>
        <EVENT type="Next" xpath="//button[@id='more'][not(@hidden)]"/></PAGE>"""
    with serve(site) as server:
        run(script, server.url, "--max-requests", 7)
        assert len(server.log) == 7
        assert 0 < len(stored("Bird")) < len(site.items)
        run(script, server.url)
    assert [bird["Name"] for bird in stored("Bird")] == sorted(item["name"] for item in site.items)


BUSY_PAGE = """<link rel=stylesheet href=/style.css><link rel=prefetch href=/prefetched>
<link rel=preconnect href={other}><img src=/picture.png><video src=/film.mp4 autoplay></video>
<iframe src={other}frame></iframe><script src={other}library.js></script>
<p id=shown></p><span onclick="location = '/moved'">Details</span>
<script>
const tried = (promise) => promise.catch(() => null);
document.cookie = "drawn=yes";
new WebSocket(`ws://${{location.host}}/socket`);
new EventSource("/events");
new Worker("/worker.js");
tried(navigator.serviceWorker.register("/service.js"));
navigator.sendBeacon("/beacon", "x");
for (const method of ["POST", "PUT", "DELETE"]) tried(fetch("/notes", {{method, body: "x"}}));
tried(fetch("/graphql", {{method: "POST", body: '{{"query": "mutation {{ like }}"}}'}}));
for (const path of ["/private/a", "/logout", "/away", "{other}data"]) tried(fetch(path));
fetch("/data").then(() => fetch("/data")).then((answer) => answer.text())
  .then((text) => shown.textContent = `${{text}} ${{document.cookie.includes("given=1")}}`);
</script>"""


def test_every_request_of_a_page_passes_the_gate():
    def site(request):
        code = {"Content-Type": "text/javascript"}
        answers = {
            "/robots.txt": Response("User-agent: *\nDisallow: /private"),
            "/": Response(BUSY_PAGE.format(other=other.url), headers={"Set-Cookie": "given=1"}),
            "/away": Response("", 302, {"Location": other.url}),
            "/moved": Response("", 302, {"Location": "/details"}),
            "/details": Response("<h1>Arrived</h1>"),
            "/worker.js": Response(f"fetch('{other.url}'); new WebSocket('/socket')", headers=code),
            "/style.css": Response(
                "@font-face {font-family: f; src: url(/font.woff)} p {font-family: f}",
                headers={"Content-Type": "text/css"},
            ),
        }
        return answers.get(request.path) or Response(request.cookies.get("drawn", "no"))

    script = """<PAGE name="Start" browser="yes"><VAR name="Text" xpath="//p"/>
      <EVENT xpath="//span" page="Details"/></PAGE>
      <PAGE name="Details"><VAR name="Heading" xpath="//h1"/></PAGE>"""
    with serve(lambda _: Response("other")) as other, serve(site) as server:
        said = run(script, server.url).stdout
    assert stored("Start") == [{"Text": "yes true"}]
    assert stored("Details") == [{"Heading": "Arrived"}]
    assert other.log == []
    paths = [request.path for request in server.log]
    allowed = {
        "/robots.txt",
        "/",
        "/style.css",
        "/worker.js",
        "/data",
        "/away",
        "/moved",
        "/details",
    }
    assert set(paths) <= allowed
    assert paths.count("/data") == paths.count("/style.css") == 1
    assert f"after {len(paths)} requests" in said


def test_a_page_that_never_rests_is_read_and_its_requests_are_paced():
    def site(request):
        return Response("""<p></p><script>let ticks = 0;
          setInterval(() => { document.title = ticks++; fetch(`/poll?${ticks}`) }, 400);
          setTimeout(() => document.querySelector("p").textContent = "Late", 1200)</script>""")

    with serve(site) as server:
        script = '<PAGE name="Start" browser="yes"><VAR name="Text" xpath="//p"/></PAGE>'
        run(script, server.url, "--delay", 0.6)
    assert stored("Start") == [{"Text": "Late"}]
    times = [request.received_at for request in server.log]
    assert len(times) >= 4
    assert times[-1] - times[1] >= 0.5 * (len(times) - 2)
