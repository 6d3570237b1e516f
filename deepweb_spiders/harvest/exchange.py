"""What passes between the planner and whoever sends its requests."""

from __future__ import annotations

from collections.abc import Generator, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Literal, TypeAlias, TypeVar

from deepweb_spiders.harvest.query import Bound
from deepweb_spiders.records.model import Record
from deepweb_spiders.records.offers import Facet


@dataclass(frozen=True)
class Step:
    """One page to fetch."""

    query: str  # its key
    purpose: str
    values: Bound
    # "first" sends the form or opens the listing. The others go on from the last page fetched,
    # by its next link, its offer of larger pages, or its sort link of that label.
    move: Literal["first", "next", "larger", "sort"] = "first"
    page: int = 1
    sort_link: str = ""
    listing: str = ""
    bookmark: str = ""  # where "next" leads when the last page fetched was another query's
    words: Sequence[str] = ()
    labelled: dict[str, str] = field(default_factory=dict)  # what was asked, by attribute label

    @property
    def is_probe(self) -> bool:
        """An engine may well reject a probe or a very short word, so those errors are expected."""
        is_short = self.page == 1 and len(self.words) == 1 and len(self.words[0]) < 3
        return self.purpose == "no results" or self.purpose.endswith("probe") or is_short


@dataclass
class Answer:
    records: Sequence[Record] = ()
    has_next: bool = False
    total: int | None = None
    exact: bool = False
    failed: bool = False
    too_broad: bool = False
    offers_larger: bool = False
    # The values of the form's lists where this page has others, as towns change with the region.
    options: Mapping[str, list[str]] = field(default_factory=dict)
    facets: Sequence[Facet] = ()
    sort_links: Sequence[str] = ()
    bookmark: str = ""  # the next page's address, if it works without a session


T = TypeVar("T")
# A part of the plan: it yields the steps that it needs and is sent their answers.
Plan: TypeAlias = Generator[Step, Answer, T]
