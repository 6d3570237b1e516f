"""Each search form that was found, and what came of it."""

from __future__ import annotations

from typing import Annotated

from fastapi import APIRouter, HTTPException, Query, Request, Response

from deepweb_spiders.web.charts import harvest_chart
from deepweb_spiders.web.console import UsedConsole
from deepweb_spiders.web.rendering import render

PAGE_SIZE = 50
router = APIRouter()


@router.get("/sources")
def sources(
    request: Request, console: UsedConsole, page: Annotated[int, Query(ge=1, le=10**9)] = 1
) -> Response:
    skip = (page - 1) * PAGE_SIZE
    found = list(
        console.store.find("interfaces", sort=["-records"], skip=skip, limit=PAGE_SIZE + 1)
    )
    more = len(found) > PAGE_SIZE
    return render(request, "sources", sources=found[:PAGE_SIZE], page=page, more=more)


@router.get("/sources/{key}")
def source(request: Request, console: UsedConsole, key: str) -> Response:
    if not (found := console.store.get("interfaces", key)):
        raise HTTPException(404, "There is no such source in this store.")
    if curve := found.get("curve"):
        # It has a point only where records were gained, but the dry requests were paid for too.
        curve = [*curve, [max(found.get("requests") or 0, curve[-1][0]), curve[-1][1]]]
    return render(
        request,
        "source",
        source=found,
        chart=harvest_chart(curve or [], (found.get("estimate") or {}).get("size")),
        has_queries=any(console.store.find("queries", {"source": key}, limit=1)),
    )
