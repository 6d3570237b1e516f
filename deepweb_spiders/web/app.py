"""The console's application: its pages, its guard and its error page."""

from __future__ import annotations

from fastapi import FastAPI, Request, Response
from fastapi.exceptions import RequestValidationError
from starlette.exceptions import HTTPException
from starlette.staticfiles import StaticFiles

from deepweb_spiders.errors import DeepwebError, StoreError
from deepweb_spiders.web.console import Console
from deepweb_spiders.web.guard import Guard
from deepweb_spiders.web.pages import (
    coverage,
    data,
    harvests,
    objects,
    sources,
    subjects,
    workbench,
)
from deepweb_spiders.web.rendering import render


def create_app(console: Console, token: str | None) -> Guard:
    app = FastAPI(openapi_url=None)
    app.state.console = console
    app.mount("/static", StaticFiles(packages=[("deepweb_spiders.web", "static")]))
    for section in (harvests, sources, data, subjects, workbench, objects, coverage):
        app.include_router(section.router)
    for error_type in (DeepwebError, HTTPException, RequestValidationError):
        app.add_exception_handler(error_type, _error_page)
    return Guard(app, token)


def _error_page(request: Request, error: Exception) -> Response:
    status, heading, message = 400, "That did not work", str(error)
    if isinstance(error, StoreError):
        status, heading = 503, "The store cannot be used just now"
    elif isinstance(error, HTTPException):
        status, message = error.status_code, error.detail
        heading = "Nothing here" if status == 404 else heading
    elif isinstance(error, RequestValidationError):
        first = error.errors()[0]
        message = f"{first['loc'][-1]}: {first['msg']}"
    return render(request, "error", status, heading=heading, message=message)
