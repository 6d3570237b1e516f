"""A report's figures as labelled lines, the same in the terminal and on the page."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

RANKINGS = {
    "pagerank": "PageRank",
    "hubs": "Hubs",
    "authorities": "Authorities",
    "anchor_hubs": "Hubs by anchor text",
    "anchor_authorities": "Authorities by anchor text",
}
SAMPLERS = {"breadth_first": "Breadth-first", "random_hosts": "Random hosts"}


class Figure(NamedTuple):
    label: str
    estimate: float | None
    low: float | None
    high: float | None
    basis: str

    @property
    def interval(self) -> str:
        if self.low is None or self.high is None:
            return ""
        return "exact" if self.low == self.high else f"{percent(self.low)} to {percent(self.high)}"


def percent(share: float | None) -> str:
    if share is None:
        return "–"
    # Nearly all is not all.
    return f"{share if share == 1 else min(share, 0.999):.1%}"


def main_figures(report: Mapping[str, Any]) -> list[Figure]:
    """The default estimate comes first."""
    quantity, quality = report["quantity"], report["quality"]
    basis = "counted: all" if quantity["method"] == "census" else "corrected for links: about"
    figures = [_figure("All pages", quantity, f"{basis} {quantity['pages']:,} pages")]
    for name, label in SAMPLERS.items():
        if mean := quantity[name]:
            count = sum(sample["pages"] > 0 for sample in mean["samples"])
            samples = f"mean of {count} samples" if count > 1 else "one sample"
            figures.append(_figure(label, mean, f"uncorrected: {samples}"))
    figures += _ranked(quality, "")
    if resources := report["resources"]:
        whole = f"{resources['whole_pages']:,} of {resources['pages']:,} pages are whole"
        held = f"{resources['held']:,} of {resources['resources']:,}"
        figures.append(_figure("Embedded resources", resources, f"{held}; {whole}"))
    return figures


def figure_groups(report: Mapping[str, Any]) -> dict[str, list[Figure]]:
    """The figures behind the main ones, under their headings. No group is empty."""
    groups = {
        f"{label} samples": [
            _figure(sample["name"], sample, f"{_held(sample)}; {sample['dead']:,} dead left out")
            for sample in mean["samples"]
        ]
        for name, label in SAMPLERS.items()
        if (mean := report["quantity"][name])
    }
    groups["Topics"] = [
        figure
        for topic in report["quality"]["topics"]
        for figure in _ranked(topic, f"{topic['topic']}: ")
        or [Figure(topic["topic"], None, None, None, "no sampled page is about it")]
    ]
    groups["Harvested databases"] = [
        _figure(database["title"] or database["url"], database, _records(database))
        for database in report["databases"]
    ]
    return {heading: figures for heading, figures in groups.items() if figures}


def description(report: Mapping[str, Any]) -> str:
    crawl, sample = report["crawl"], report["sample"]
    elsewhere = f", and {crawl['pages_elsewhere']:,} elsewhere" if crawl["pages_elsewhere"] else ""
    hosts = f" Hosts drawn: {sample['hosts_drawn']:,} of {sample['hosts_to_draw_from']:,}."
    return (
        f"Pages in {crawl['name']}: {crawl['pages']:,} on the sampled sites{elsewhere}. "
        f"Pages sampled: {sample['pages']:,} live and {sample['dead']:,} dead."
        f"{hosts if sample['hosts_drawn'] else ''}{_stops(sample['stopped'])}"
    )


def _stops(stopped: Sequence[Mapping[str, str]]) -> str:
    if not stopped:
        return ""
    others = f" and {len(stopped) - 1:,} more" if len(stopped) > 1 else ""
    return f" Sampling ended early on {stopped[0]['site']}{others}: {stopped[0]['reason']}."


def _ranked(measures: Mapping[str, Any], prefix: str) -> list[Figure]:
    return [
        _figure(f"{prefix}{label}, top {found['top']:.0%}", found, _held(found))
        for name, label in RANKINGS.items()
        if (found := measures.get(name))
    ]


def _held(count: Mapping[str, Any]) -> str:
    return f"{count['held']:,} of {count['pages']:,} pages"


def _records(database: Mapping[str, Any]) -> str:
    if not database["size"]:
        return f"{database['records']:,} records; the harvest has no estimate of the size"
    return f"{database['records']:,} of about {round(database['size']):,} records"


def _figure(label: str, share: Mapping[str, Any], basis: str) -> Figure:
    return Figure(label, share["estimate"], share["low"], share["high"], basis)
