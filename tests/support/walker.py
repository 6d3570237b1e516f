"""A small link-following spider, and a site for it, to test what spiders run on.

`python -m tests.support.walker crawl walker ...` is `scrapy crawl` with this spider.
"""

import re
import sys

from deepweb_spiders.demo.server import Response
from deepweb_spiders.frontier.task import link_task
from deepweb_spiders.page.digest import digest
from deepweb_spiders.page.links import links
from deepweb_spiders.spiders.base import JobSpider
from deepweb_spiders.store.base import Write


class Walker(JobSpider):
    name = "walker"

    def advance(self, job, visit):
        if page := visit.page:
            for item in page.root.iter("li"):
                fields = {"site": job.site, "url": page.url, "text": item.text}
                visit.writes.append(Write("records", digest(job.site, item.text), fields))
            visit.follow += [link_task(job.site, link.url) for link in links(page)]


def tree(size, rows=2):
    """A site whose page n links to pages 2n+1 and 2n+2, and back to the first."""

    def site(request):
        if not (found := re.fullmatch(r"/(\d*)", request.path)):
            return Response("no such page", 404)
        number = int(found[1] or 0)
        items = "".join(f"<li>row {number}.{row}</li>" for row in range(rows))
        children = [child for child in (2 * number + 1, 2 * number + 2) if child < size]
        return Response(items + "".join(f"<a href='/{n}'>page</a>" for n in ["", *children]))

    return site


def pages(answers):
    """A site whose home page links to each of the given paths."""

    def site(request):
        if request.path == "/" and "/" not in answers:
            return Response(
                "".join(f"<a href='{p}'>page</a>" for p in answers if p != "/robots.txt")
            )
        answer = answers.get(request.target, Response("no such page", 404))
        return answer(request) if callable(answer) else answer

    return site


def redirect(location, status=302, **headers):
    return Response("", status, {"Location": location, **headers})


def paths(server):
    return [request.target for request in server.log]


if __name__ == "__main__":
    from scrapy.cmdline import execute

    from deepweb_spiders.crawl.launch import project_settings

    settings = project_settings(
        {"SPIDER_MODULES": ["deepweb_spiders.spiders", "tests.support.walker"]}
    )
    execute(["scrapy", *sys.argv[1:]], settings)
