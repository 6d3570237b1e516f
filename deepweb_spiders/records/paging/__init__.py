"""The next page of a list, and the total that it announces."""

from deepweb_spiders.records.paging.pager import Pager, Paging, read_paging
from deepweb_spiders.records.paging.totals import Total

__all__ = ["Pager", "Paging", "Total", "read_paging"]
