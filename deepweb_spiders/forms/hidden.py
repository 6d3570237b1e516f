"""What hidden fields and parameters are for: proving a session, or choosing a handler."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator

from deepweb_spiders.forms.model import Control

# Parameters whose value says what the server is to do.
ROUTING_NAMES = frozenset(
    "a ac act action accion acao aktion cmd command controller do event fn func function "
    "fuseaction method mod mode module op operation option r route sa step subaction task todo "
    "veaction view _method".split()
)
_TOKEN_NAME = re.compile(
    r"[cx]srf|token|nonce|authenticity|viewstate|eventvalidation|__previouspage|requestdigest"
    r"|form_?(?:key|hash|build_?id)|sess(?:ion)?_?(?:id|key)|sectok|post_?key|antiforgery"
    r"|^_?(?:cfid|oscsid|zenid|authenticator|crumb|tkn)$|^[0-9a-f]{32}$",
    re.I,
)
_MAYBE_TOKEN_NAME = re.compile(r"(?:^|[\W_])(?:s|sid|sc|hash|sig|signature|state|session)$", re.I)
_RANDOM_TEXT = re.compile(r"(?=.*\d)(?=.*[a-z])[\w+/=.:%-]{16,}", re.I | re.A)


def is_token(control: Control) -> bool:
    """Whether a field proves a session or holds view state, so it must be fresh and not stored."""
    if control.type != "hidden":
        return False
    if _TOKEN_NAME.search(control.name):
        return True
    return bool(_MAYBE_TOKEN_NAME.search(control.name) and _RANDOM_TEXT.fullmatch(control.value))


def routing_fields(controls: Iterable[Control]) -> Iterator[tuple[str, str]]:
    """The hidden fields that pick the handler, a wiki's `title=Special:Search` among them."""
    for control in controls:
        if control.type == "hidden":
            name = control.name.lower().removeprefix("@")
            if name in ROUTING_NAMES or (name == "title" and ":" in control.value):
                yield name, control.value
