"""Serve the console on a port."""

from __future__ import annotations

import secrets
import signal
import socket
from contextlib import closing, suppress
from pathlib import Path
from urllib.parse import quote

import uvicorn

from deepweb_spiders.errors import InputError
from deepweb_spiders.web.app import create_app
from deepweb_spiders.web.console import Console
from deepweb_spiders.web.guard import is_loopback

MIN_TOKEN_LENGTH = 12


def token_for(host: str, given: str | None) -> str | None:
    """The token that visitors need. Beyond loopback there is always one."""
    if given and len(given) < MIN_TOKEN_LENGTH:
        raise InputError(f"the token needs at least {MIN_TOKEN_LENGTH} characters")
    return given or (None if is_loopback(host) else secrets.token_urlsafe(24))


def serve(store_address: str, host: str, port: int, token: str | None, templates: Path) -> None:
    needed = token_for(host, token)
    with _listen(host, port) as listener, closing(Console(store_address, templates)) as console:
        shown_host = {"0.0.0.0": "localhost", "::": "localhost"}.get(host, host)
        address = f"[{shown_host}]" if ":" in shown_host else shown_host
        # A token that the user chose stays out of logs.
        query = "" if not needed else "?token=" + ("YOUR_TOKEN" if token else quote(needed))
        print(f"The console is at http://{address}:{listener.getsockname()[1]}/{query}", flush=True)
        app = create_app(console, needed)
        options = uvicorn.Config(app, log_level="warning", ws="none", timeout_graceful_shutdown=3)
        # Uvicorn raises the signal again once it has stopped; our crawls must still be ended.
        signal.signal(signal.SIGTERM, signal.default_int_handler)
        signal.signal(signal.SIGHUP, lambda *_: signal.raise_signal(signal.SIGTERM))
        with suppress(KeyboardInterrupt):
            uvicorn.Server(options).run([listener])


def _listen(host: str, port: int) -> socket.socket:
    try:
        family = socket.AF_INET6 if ":" in host else socket.AF_INET
        listener = socket.create_server((host, port), family=family)
    except OSError as error:
        cause = (error.strerror or str(error)).partition(" (while")[0]
        raise InputError(f"cannot listen on {host}, port {port}: {cause}") from None
    # Accepted connections inherit this; without it each small answer waits 40 ms.
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    return listener
