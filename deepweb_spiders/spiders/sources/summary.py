"""The closing lines on one site, read from the store."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator

from deepweb_spiders.crawl.job import Job
from deepweb_spiders.forms.sending import ASKS_FOR_CONSENT, SEARCHES_BUT
from deepweb_spiders.harvest.verdicts import WITH_RECORDS, WORDING
from deepweb_spiders.store.base import Document, Store

_ADVICE = {
    "forbidden": "Ask the site's owner for access or for an export.",
    "search_elsewhere": "If that is the database you want, give its address as the seed.",
    "no_answer": "Try the form in a browser. If it needs a login, give your cookies.",
    "not_sent": "Only forms that plainly read are sent; `deepweb inspect` shows how each was read.",
}
_ACCEPT_TERMS = "If you accept the terms, do so in a browser and give its cookies."
_NO_FORM = (
    "No search form was found. Give the address of the search page itself, "
    "or look further with --depth and --pages."
)


def site_summary(store: Store, job: Job, spider: str) -> list[str]:
    found = {"site": job.site, f"progress.{spider}.pass": job.started_at}
    interfaces = list(store.find("interfaces", found))
    searches = [interface for interface in interfaces if _deserves_a_line(interface)]
    lines = [line for interface in searches for line in _about(store, job, interface, spider)]
    if others := Counter(i["kind"].replace("_", " ") for i in interfaces if i not in searches):
        lines.append(f"not sent: {', '.join(f'{n} {kind}' for kind, n in others.items())}")
    verdicts = [interface.get("verdict") for interface in searches]
    if not any(verdict in WITH_RECORDS or verdict is None for verdict in verdicts):
        advice = (text for verdict, text in _ADVICE.items() if verdict in verdicts)
        is_gated = any(interface.get("reason") == ASKS_FOR_CONSENT for interface in searches)
        lines.append(f"No records. {_ACCEPT_TERMS if is_gated else next(advice, _NO_FORM)}")
    return lines


def _deserves_a_line(interface: Document) -> bool:
    """Whether a form searches, or may be what stands between the user and a search."""
    is_obstacle = (interface.get("reason") or "").startswith((ASKS_FOR_CONSENT, SEARCHES_BUT))
    return is_obstacle or interface["kind"] == "search" or interface.get("verdict") != "not_sent"


def _about(store: Store, job: Job, interface: Document, spider: str) -> Iterator[str]:
    verdict = WORDING.get(interface.get("verdict") or "", "not yet probed")
    harvested = spider == "harvester" and not interface.get("passed_over")
    if not harvested or interface.get("verdict") not in WITH_RECORDS:
        passed_over = spider == "harvester" and interface.get("passed_over")
        reason = f"not harvested, as {passed_over}" if passed_over else interface.get("reason")
        yield f"{interface['url']}: {verdict}" + (f" ({reason})" if reason else "")
        return
    if not interface["progress"][spider]["chosen"]:
        yield f"{interface['url']}: {verdict}, not yet harvested"
        return
    source = {"source": interface["_id"]}
    held = store.count("records", {**source, "gone_at": None})
    yield f"{interface['url']}: {verdict}, {held:,} records{_coverage(held, interface)}"
    if interface.get("stop_reason"):
        yield f"  stopped because {interface['stop_reason']}"
    if job.pass_number > 1:
        since = {"$gte": job.started_at}
        new, changed, gone = (
            store.count("records", {**source, field: since})
            for field in ("first_seen", "changed_at", "gone_at")
        )
        yield f"  this pass: {new:,} new, {changed:,} changed, {gone:,} gone"


def _coverage(held: int, interface: Document) -> str:
    estimate = interface.get("estimate")
    if not estimate:
        return ""
    size, low, high = estimate["size"], estimate["low"], estimate["high"]
    interval = "" if low == high else f" ({low:,} to {high:,})" if high else f" ({low:,} or more)"
    share = min(held / max(size, 1), 1)
    return f", {share:.1%} of {'' if low == high else 'about '}{size:,}{interval}"
