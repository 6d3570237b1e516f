"""Coverage: of each harvested database, and of the stored pages against a fresh sample."""

from __future__ import annotations

from typing import Annotated

from fastapi import APIRouter, Form, HTTPException, Request, Response
from fastapi.responses import HTMLResponse

from deepweb_spiders.child import harvest_options
from deepweb_spiders.errors import InputError
from deepweb_spiders.page.urls import seed_address
from deepweb_spiders.store.base import Document
from deepweb_spiders.web.console import Console, UsedConsole
from deepweb_spiders.web.rendering import go_to, render

_SHOWN = 50
_REPORT_POLICY = (
    "default-src 'none'; style-src 'unsafe-inline'; frame-ancestors 'self'; "
    "sandbox allow-popups allow-popups-to-escape-sandbox"
)
router = APIRouter(prefix="/coverage")


@router.get("")
def reports(request: Request, console: UsedConsole) -> Response:
    from deepweb_spiders.store.coverage import stored_reports

    # Asked first: one that ends in between must not be shown as ended but without its report.
    command = console.commands.get(("coverage", ""))
    state = command.state if command else None
    databases = console.store.find(
        "interfaces", {"coverage": {"$gte": 0}}, sort=["-records"], limit=_SHOWN
    )
    return render(
        request,
        "coverage",
        reports=list(stored_reports(console.store, _SHOWN)),
        databases=list(databases),
        command=command,
        state=state,
    )


@router.post("")
def measure(
    console: UsedConsole,
    addresses: Annotated[str, Form()] = "",
    delay: Annotated[float | None, Form()] = None,
    max_requests: Annotated[int | None, Form()] = None,
) -> Response:
    if not (samples := [f"--sample={seed_address(typed)}" for typed in addresses.split()]):
        raise InputError("give the address of a site to sample")
    console.start("coverage", "", [*samples, *harvest_options(delay, max_requests)])
    return go_to("/coverage")


@router.post("/stop")
def stop(console: UsedConsole) -> Response:
    console.stop("coverage", "")
    return go_to("/coverage")


@router.get("/{key}")
def report(request: Request, console: UsedConsole, key: str) -> Response:
    return render(request, "coverage_report", report=_stored(console, key))


@router.get("/{key}/report.html")
def report_alone(console: UsedConsole, key: str) -> Response:
    from deepweb_spiders.files.coverage_report import report_html

    html = report_html(_stored(console, key))
    return HTMLResponse(html, headers={"Content-Security-Policy": _REPORT_POLICY})


def _stored(console: Console, key: str) -> Document:
    if not (found := console.store.get("coverage", key)):
        raise HTTPException(404, "There is no such report in this store.")
    return found
