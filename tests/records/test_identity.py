"""A record is one record, whichever query shows it."""

import json
from random import Random

import pytest

from deepweb_spiders.records.reader import SourceReader
from tests.support.result_pages import Book, books, page, table

SHELF = books(40)
QUERIES = ["river", "tower", "night", "amber", "ocean", "winter", "forest", "garden"]
LINKS = {
    "plain": "/book/{id}",
    "the query": "/book/{id}?hl={query}",
    "a rank": "/show?id={id}&amp;pos={rank}",
    "tracking": "/book/{id}?utm_source=search&amp;utm_term={query}&amp;gclid={token}",
    "a session in the path": "/book/{id};jsessionid={token}",
    "a session parameter": "/show?PHPSESSID={token}&amp;id={id}",
    "a token of the search": "/show?id={id}&amp;xq={token}",
    "the way back": "/admin/edit?id={id}&amp;u=/admin/%3Fsearch%3D{query}",
    "a fragment": "/book/{id}#match-{query}",
    "only the rank": "/hit?n={rank}",
    "none": "",
}


def results(query, link, shelf=SHELF):
    """The books that a query finds, and their page with ranks, scores and snippets."""
    random = Random(query)
    hits = [book for book in shelf if query in book.summary.lower()]
    random.shuffle(hits)
    token, rows = f"{random.getrandbits(96):024x}", []
    for rank, book in enumerate(hits, 1):
        address = link.format(id=book.id, query=query, rank=rank, token=token)
        title = book.title.replace(query.title(), f"<b>{query.title()}</b>")
        title = f'<a href="{address}">{title}</a>' if link else title
        before, _, after = book.summary.lower().partition(query)
        rows.append(
            f'<li class="hit"><span class="n">{rank}.</span><h3>{title}</h3>'
            f'<p class="author">{book.author}</p><p class="score">{99 - 2 * rank}%</p>'
            f"<p>… {before[-25:]}<b>{query}</b>{after[:25]} …</p></li>"
        )
    return hits, page(f'<ol class="results">{"".join(rows)}</ol>', query)


def identities(link, shelf=SHELF, restart=False):
    reader, pairs = SourceReader(), set()
    for query in QUERIES:
        hits, shown = results(query, link, shelf)
        records = reader.read(shown, [query])
        pairs |= {(book.id, r.identity) for book, r in zip(hits, records, strict=True)}
        if restart:
            reader = SourceReader(json.loads(json.dumps(reader.to_data())))
    return pairs


def is_one_to_one(pairs):
    return len({book for book, _ in pairs}) == len({key for _, key in pairs}) == len(pairs) > 30


@pytest.mark.parametrize("restart", [False, True], ids=["one run", "restarts"])
@pytest.mark.parametrize("link", LINKS)
def test_a_record_has_one_identity_whatever_its_link_carries(link, restart):
    assert is_one_to_one(identities(LINKS[link], restart=restart))


@pytest.mark.parametrize("link", ["plain", "a rank", "none"])
def test_two_records_with_one_title_stay_apart(link):
    namesakes = [book._replace(title="Poems", author=f"Poet {book.id}") for book in SHELF[:6]]
    assert is_one_to_one(identities(LINKS[link], namesakes + SHELF[6:]))


def test_the_columns_that_vary_with_the_query_are_known():
    reader = SourceReader()
    for query in QUERIES[:3]:
        record = reader.read(results(query, LINKS["plain"])[1], [query])[0]
    assert record.fields.keys() - reader.volatile_columns == {"title", "author"}


def listed(reader, shelf, link):
    html = table(shelf).replace('href="/book/', f'href="{link}&amp;id=')
    return [record.identity for record in reader.read(page(html))]


def shelf_of(count, name="Volume"):
    return [Book(n * n, f"{name} {n} of the set", "Ada Eng", 1990, "$5", "") for n in range(count)]


@pytest.mark.parametrize(
    ("first", "later", "restarts"),
    [
        ("url=/admin/books/", "url=/admin/books/?search%3Dvol%26size%3D100", 0),
        ("x=%2Fadmin%2Fbooks", "x=%2Fadmin%2Fbooks%3Fq%3Dvol", 0),
        ("view=all", "view=found", 1),
    ],
)
def test_what_a_whole_first_list_shared_may_change_later(first, later, restarts):
    reader, shelf = SourceReader(), shelf_of(450)
    known = listed(reader, shelf, f"/admin/edit?{first}")
    for turn, part in enumerate([slice(400, 410), slice(20, 30), slice(7, 8)]):
        if turn == restarts:
            reader = SourceReader(json.loads(json.dumps(reader.to_data())))
        assert listed(reader, shelf[part], f"/admin/edit?{later}{turn}") == known[part]


@pytest.mark.parametrize("parameter", ["room=", "dir=/rooms/"])
def test_a_shared_parameter_that_tells_records_apart_is_kept(parameter):
    reader, others = SourceReader(), shelf_of(10, "Issue")
    others[3] = shelf_of(4)[3]
    known = listed(reader, shelf_of(450), f"/show?{parameter}a")
    assert set(known).isdisjoint(listed(reader, others, f"/show?{parameter}b"))


def test_a_parameter_that_links_gain_on_later_pages_makes_no_new_records():
    reader, identities = SourceReader(), set()
    for shown, carried in ((10, ""), (20, "?rowcount=20"), (40, "?rowcount=40")):
        rows = "".join(
            f'<li><h3><a href="/book/{b.id}{carried}">{b.title}</a></h3><p>{b.summary}</p>'
            for b in SHELF[:shown]
        )
        identities |= {record.identity for record in reader.read(page(f"<ul>{rows}</ul>"))}
    assert len(identities) == len(SHELF)
