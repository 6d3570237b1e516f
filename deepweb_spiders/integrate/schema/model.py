"""Sources, and the subjects that they form."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass

from deepweb_spiders.forms.model import Interface
from deepweb_spiders.integrate.rows import Row


@dataclass(eq=False)
class Source:
    id: str
    url: str  # of the page with its form
    interface: Interface
    text: str = ""  # that page's title and words
    rows: Sequence[Row] = ()  # a sample of its records
