"""A small store of two book shops, written as a harvest would write it."""

from datetime import UTC, datetime

from deepweb_spiders.store.base import Write

FIRST_PASS = datetime(2024, 5, 1, tzinfo=UTC)
SECOND_PASS = datetime(2024, 6, 1, tzinfo=UTC)


def record(key, source, fields, values, **more):
    site = f"{source}.example"
    document = {
        "site": site,
        "source": source,
        "url": f"https://{site}/{key}",
        "title": next(iter(fields.values())),
        "text": " ".join(map(str, fields.values())),
        "fields": fields,
        "values": values,
        "first_seen": FIRST_PASS,
    }
    return Write("records", key, document | more)


def north(key, title, price, day, **more):
    fields, values = {"title": title, "published": day}, {"published": day}
    if price is not None:
        fields["price"], values["price"] = f"${price:.2f}", {"amount": price, "currency": "USD"}
    return record(key, "north", fields, values, **more)


def south(key, title, price, **more):
    return record(key, "south", {"title": title, "No. 2": str(price)}, {"No. 2": price}, **more)


def book_shops():
    yield north("n1", "The Sea Wolf", 12.5, "2012-12-31")
    yield north("n2", "Sea of Tranquility", 9.0, "2013-01-01", changed_at=SECOND_PASS)
    yield north("n3", "White Fang", None, "2011-03-04", first_seen=SECOND_PASS)
    yield north("n4", "Out of Print", 100.0, "1999-01-01", gone_at=SECOND_PASS)
    yield south("s1", "深层网络数据集成", 30)
    yield south("s2", "老人与海", 10)
    for source, start in (("north", SECOND_PASS), ("south", SECOND_PASS)):
        site = f"{source}.example"
        yield Write("interfaces", source, {"site": site, "url": f"https://{site}/search"})
        yield Write("runs", source, {"site": site, "spider": "harvester", "started_at": start})
