"""Pages from Jinja templates, in which everything is escaped."""

from __future__ import annotations

from typing import Any
from urllib.parse import quote, urlencode

from jinja2 import Environment, PackageLoader
from starlette.requests import Request
from starlette.responses import HTMLResponse, RedirectResponse

from deepweb_spiders.page.urls import absolute, site_of
from deepweb_spiders.store.display import readable


def web_address(value: Any) -> str | None:
    """A scraped value as a link's target, only if it is an http(s) address."""
    return value.strip() if isinstance(value, str) and absolute("", value) else None


def _number(value: Any) -> str:
    return f"{round(value):,}" if isinstance(value, int | float) else "–"


def _percent(share: Any) -> str:
    if not isinstance(share, int | float):
        return "–"
    # Nearly all is not all.
    return f"{min(share, 0.999):.1%}" if 0.99 <= share < 1 else f"{share:.0%}"


def changed_address(request: Request, path: str = "", **changes: object) -> str:
    """This page's address with some parameters changed; None removes one."""
    parameters = {**request.query_params, **changes}
    kept = {name: value for name, value in parameters.items() if value not in (None, "")}
    return (path or quote(request.url.path)) + (f"?{urlencode(kept)}" if kept else "")


_templates = Environment(
    loader=PackageLoader("deepweb_spiders.web", "html"),
    autoescape=True,
    trim_blocks=True,
    lstrip_blocks=True,
)
_templates.filters.update(
    web_address=web_address,
    site=site_of,
    number=_number,
    percent=_percent,
    readable=lambda value: readable(value) if value or value == 0 else "",
    segment=lambda name: quote(str(name), safe=""),
)
_templates.globals.update(changed_address=changed_address)


def render(request: Request, template: str, status: int = 200, /, **values: Any) -> HTMLResponse:
    page = _templates.get_template(f"{template}.html")
    store_name = request.app.state.console.store.name
    return HTMLResponse(page.render(request=request, store_name=store_name, **values), status)


def go_to(address: str) -> RedirectResponse:
    return RedirectResponse(address, 303)
