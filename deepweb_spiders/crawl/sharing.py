"""How many jobs each worker should hold."""

from __future__ import annotations

from deepweb_spiders.frontier.base import Survey


def fair_share(survey: Survey, worker: str) -> int:
    """An even share. The odd jobs stay with those who hold most, so that few need to move."""
    holdings = survey.holdings
    each, odd = divmod(survey.waiting + sum(holdings.values()), len(holdings))
    ranked = sorted(holdings, key=lambda other: (-holdings[other], other))
    return each + (ranked.index(worker) < odd)
