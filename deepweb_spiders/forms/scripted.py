"""Whether a request that a page's own script makes may be sent. It must show that it reads."""

from __future__ import annotations

import re
from collections.abc import Collection
from urllib.parse import unquote_plus

from deepweb_spiders.forms.addresses import address_command, parameter_commands, path_and_query
from deepweb_spiders.forms.lexicon import Lexicon
from deepweb_spiders.forms.vocabulary import SEARCH
from deepweb_spiders.page.request import HttpRequest

_READS = Lexicon("query queries msearch select list results filter browse facets")
_KEEPS = Lexicon("""
    log logs logging track tracking analytics event events collect beacon metrics stats telemetry
    history recent save saved alert alerts feedback click clicks report subscribe rum
""")
_GRAPHQL = re.compile(
    r'(?:"query"\s*:\s*"|(?:^|[?&])query=|^)(?:\s|\\[nrt])*(mutation\b|query\b|\{(?!\s*["}]))'
)
_JSON_TEXTS = re.compile(r'"(\w{1,30})"\s*:\s*"([^"\\]{1,60})"')


def scripted_refusal(request: HttpRequest, typed: Collection[str] = ()) -> str | None:
    """`typed` is what has just been put into a form that may be sent."""
    if request.method not in ("GET", "HEAD", "POST"):
        return f"{request.method} changes something"
    if command := address_command(request.url):
        return f"the address says {command!r}"
    path, query = path_and_query(request.url)
    body = request.body[:100_000].decode("utf-8", "replace")
    sent = f"{unquote_plus(body)}&{unquote_plus(query)}"
    operations = set(_GRAPHQL.findall(sent))
    if "mutation" in operations:
        return "it is a GraphQL mutation"
    if request.method != "POST":
        return None
    is_json = body.lstrip()[:1] in ("{", "[")
    named = (
        [f"{name}={text}" for name, text in _JSON_TEXTS.findall(body)]
        if is_json
        else body.split("&")
    )
    routes = [pair for pair in named if pair.startswith(("action=", "method=", "op=", "cmd="))]
    if command := next(filter(parameter_commands, routes), None):
        return f"it says {command[:60]!r}"
    purpose = " ".join([*path.split("/")[-2:], *(pair.partition("=")[2] for pair in routes)])
    if _KEEPS.found_in(purpose) and not SEARCH.is_all_of(path.rstrip("/").rpartition("/")[2]):
        return "it seems to keep what it is sent"
    if operations or SEARCH.found_in(purpose) or _READS.found_in(purpose):
        return None
    carries_typed = any(text and (text in body or text in sent) for text in typed)
    return None if carries_typed else "nothing shows that this POST only reads"
