"""Run a script over pages in memory, through the same core and store as the spider."""

import random
from datetime import UTC, datetime, timedelta
from itertools import count
from urllib.parse import urlsplit

from deepweb_spiders.demo.server import Request
from deepweb_spiders.files.scripts import script_from_text
from deepweb_spiders.page.page import Page
from deepweb_spiders.scripts.facts import Step, arrival, from_data, to_data
from deepweb_spiders.scripts.reading import read_page
from deepweb_spiders.store.object_writes import ObjectWriter
from deepweb_spiders.store.objects import CURRENT

_passes = count()


def boded(body, start="Start", attributes='name="Test"'):
    return f'<BODED {attributes}><INIT page="{start}"/>\n{body}\n</BODED>'


def run_script(store, text, pages, site="site.example", functions=None, seed=0):
    """`pages` maps paths to HTML, or is a demo site. Returns the paths that were read."""
    script, dice = script_from_text(text), random.Random(seed)
    started = datetime(2026, 1, 1, tzinfo=UTC) + timedelta(seconds=next(_passes))
    writer = ObjectWriter(script, site, started)
    writes, fetched = list(writer.class_writes()), []
    queue, queued, readings = [Step(script.inits[0].page, f"http://{site}/")], set(), {}
    while queue:
        step = from_data(to_data(queue.pop(dice.randrange(len(queue)))))
        facts = []
        if step.target not in readings:
            fetched.append(step.url.removeprefix(f"http://{site}"))
            page = Page(step.url, _html(pages, step.url))
            readings[step.target] = read_page(script, step, page, functions)
            facts += readings[step.target].settled
        for fact in facts + arrival(step, readings[step.target].object, readings[step.target].open):
            if not isinstance(fact, Step):
                writes += writer.writes(fact)
            elif fact.key not in queued:
                queued.add(fact.key)
                queue.append(fact)
    store.write(writes)
    store.write(list(writer.settling_writes(store, is_whole=True)))
    return fetched


def _html(pages, url):
    target = urlsplit(url)._replace(scheme="", netloc="").geturl()
    if callable(pages):
        return pages(Request("GET", target, {}, b"", 0)).body
    return pages[target]


def fields_of(store, class_name):
    found = store.find("objects", {"class": class_name, **CURRENT})
    return sorted((one["fields"] for one in found), key=lambda fields: sorted(fields.items()))


def links_of(store):
    """Each relation as the labels of its container and its element."""
    labels = {one["_id"]: one["label"] for one in store.find("objects")}
    found = store.find("relations", CURRENT)
    return sorted((labels[one["container"]], labels[one["element"]]) for one in found)


def assert_holds_archive(store, archive):
    """The store has exactly the archive's objects and relations."""
    known = {one["_id"]: one for one in store.find("objects")}

    def shown(class_name, **fields):
        return class_name, tuple(sorted(fields.items()))

    def paper(p):
        return shown("Paper", Title=p.title, Abstract=p.abstract, Publisher=p.publisher)

    def author(a):
        contact = {"Position": a.position, "Email": a.email, "Tel": a.tel}
        return shown("Author", Name=a.name, ShortName=a.short_name, **contact)

    objects = [shown("MainCat", Name=name) for name in archive.categories]
    objects += [shown("SubCat", Name=subject.name) for subject in archive.subjects]
    objects += [*map(paper, archive.papers), *map(author, archive.authors)]
    relations = []
    for subject in archive.subjects:
        own = shown("SubCat", Name=subject.name)
        relations.append((shown("MainCat", Name=subject.category), own))
        relations += [(own, paper(one)) for one in subject.papers]
    for one in archive.papers:
        for writer in one.authors:
            relations += [(paper(one), author(writer)), (author(writer), paper(one))]
    stored = {key: shown(one["class"], **one["fields"]) for key, one in known.items()}
    assert sorted(stored.values()) == sorted(objects)
    pairs = [(stored[one["container"]], stored[one["element"]]) for one in store.find("relations")]
    assert sorted(pairs) == sorted(relations)
    assert not any(one["gone_at"] or one["problems"] for one in known.values())
