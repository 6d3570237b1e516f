"""Who may use the console, and what its pages may do in a browser."""

from __future__ import annotations

import ipaddress
import secrets
from urllib.parse import urlencode, urlsplit

from starlette.datastructures import MutableHeaders
from starlette.requests import Request
from starlette.responses import PlainTextResponse, RedirectResponse, Response
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from deepweb_spiders.limits import MAX_PAGE_BYTES
from deepweb_spiders.page.digest import digest

TOKEN_COOKIE = "deepweb_token"
MAX_BODY_BYTES = 2 * MAX_PAGE_BYTES
_HEADERS = {
    "Content-Security-Policy": (
        "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; "
        "connect-src 'self'; frame-src 'self'; form-action 'self'; base-uri 'none'; "
        "frame-ancestors 'none'"
    ),
    "X-Content-Type-Options": "nosniff",
    "X-DNS-Prefetch-Control": "off",
    "Referrer-Policy": "same-origin",
    "Cache-Control": "no-cache",
}


def is_loopback(host: str) -> bool:
    try:
        return ipaddress.ip_address(host).is_loopback
    except ValueError:
        return host.lower() == "localhost"


class Guard:
    """Without a token only loopback names are served, which stops DNS rebinding."""

    def __init__(self, app: ASGIApp, token: str | None) -> None:
        self._app, self._token = app, token

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        async def send_with_headers(message: Message) -> None:
            if message["type"] == "http.response.start":
                headers = MutableHeaders(scope=message)
                for name, value in _HEADERS.items():
                    headers.setdefault(name, value)
            await send(message)

        stop = self._interception(Request(scope)) if scope["type"] == "http" else None
        await (stop or self._app)(scope, receive, send_with_headers)

    def _interception(self, request: Request) -> Response | None:
        if not self._token and not is_loopback(_host_name(request.headers.get("host", ""))):
            return PlainTextResponse("This console answers only at localhost or 127.0.0.1.", 400)
        if _comes_from_another_site(request):
            return PlainTextResponse("Another site cannot use this console.", 403)
        if self._token and (refusal := _check_token(request, self._token)):
            return refusal
        size = int(request.headers.get("content-length", 0))
        if size > MAX_BODY_BYTES or "transfer-encoding" in request.headers:
            return PlainTextResponse(
                f"Send a body of known size, {MAX_BODY_BYTES >> 20} MB at most.", 413
            )
        return None


def _host_name(host: str) -> str:
    try:
        return urlsplit(f"//{host}").hostname or ""
    except ValueError:
        return ""


def _comes_from_another_site(request: Request) -> bool:
    origin = request.headers.get("origin")
    if origin is not None and origin.partition("://")[2] != request.headers.get("host"):
        return True
    # Other sites may link to a page, but not load or post to one.
    is_link = request.method == "GET" and request.headers.get("sec-fetch-dest") == "document"
    own = request.headers.get("sec-fetch-site", "none") in ("none", "same-origin")
    return not (own or is_link)


def _check_token(request: Request, token: str) -> Response | None:
    cookie = digest(TOKEN_COOKIE, token)
    if _same(request.query_params.get("token", ""), token):
        # Move it from the address, where history and screenshots would keep it, to a cookie.
        rest = [pair for pair in request.query_params.multi_items() if pair[0] != "token"]
        path = "/" + request.url.path.lstrip("/\\")
        response = RedirectResponse(f"{path}?{urlencode(rest)}" if rest else path, 303)
        response.set_cookie(TOKEN_COOKIE, cookie, httponly=True, samesite="lax")
        return response
    bearer = request.headers.get("authorization", "")
    if _same(request.cookies.get(TOKEN_COOKIE, ""), cookie) or _same(bearer, f"Bearer {token}"):
        return None
    message = "This console needs its token: open the address that `deepweb serve` printed."
    return PlainTextResponse(message, 401, {"WWW-Authenticate": "Bearer"})


def _same(given: str, secret: str) -> bool:
    return secrets.compare_digest(given.encode(), secret.encode())
