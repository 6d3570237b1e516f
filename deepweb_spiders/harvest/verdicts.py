"""What a form turned out to be."""

from __future__ import annotations

from collections import Counter
from collections.abc import Collection, Sequence
from typing import Literal, NamedTuple, TypeAlias
from urllib.parse import urlsplit

from deepweb_spiders.forms.indexes import is_plain_list
from deepweb_spiders.forms.model import Interface
from deepweb_spiders.harvest.controls import Controls
from deepweb_spiders.page.urls import canonical, in_scope
from deepweb_spiders.records.model import Record

Name: TypeAlias = Literal[
    "database", "site_search", "search_elsewhere", "no_answer", "forbidden", "not_sent"
]
WITH_RECORDS = ("database", "site_search")
WORDING: dict[str, str] = {
    "database": "database",
    "site_search": "site search",
    "search_elsewhere": "search elsewhere",
    "no_answer": "no answer",
    "forbidden": "forbidden by robots.txt",
    "not_sent": "not sent",
}


class Verdict(NamedTuple):
    name: Name
    reason: str


def verdict_unsent(interface: Interface, site: str) -> Verdict | None:
    """The verdict on a form that is not to be probed."""
    if interface.refusal:
        return Verdict("not_sent", interface.refusal)
    if not in_scope(interface.form.action, site):
        return Verdict(
            "search_elsewhere", f"it is sent to {urlsplit(interface.form.action).netloc}"
        )
    if not (Controls(interface).can_choose or is_plain_list(interface)):
        return Verdict("not_sent", "it has no control that chooses records")
    return None


def verdict_on_results(
    interface: Interface, records: Sequence[Record], crawled: Collection[str]
) -> Verdict:
    """A site search finds the site's own pages, wherever they lie; a database has one kind."""
    addresses = [canonical(record.url) for record in records if record.url]
    questions = sum(attribute.role in ("keyword", "filter") for attribute in interface.attributes)
    folders = Counter(
        urlsplit(address).path.strip("/").rpartition("/")[0].partition("/")[0][:4]
        for address in addresses
    )
    scattered = len(addresses) >= 5 and 2 * max(folders.values()) <= len(addresses)
    linked = sum(address in crawled for address in addresses)
    if questions == 1 and addresses and (scattered or 2 * linked >= len(addresses)):
        return Verdict("site_search", "its results are the site's own pages")
    return Verdict("database", f"probes returned {len(records)} records")
