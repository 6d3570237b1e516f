"""A request that a page's script made, as named values that can be changed and sent again."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from itertools import pairwise
from typing import Any, TypeAlias
from urllib.parse import parse_qsl, quote, unquote, urlencode, urlsplit

import orjson

from deepweb_spiders.page.request import HttpRequest

Place: TypeAlias = tuple[str | int, ...]  # the keys that lead to a value


def json_or_none(text: str | bytes) -> Any:
    """An object or an array, if that is what the text is."""
    try:
        data = orjson.loads(text)
    except orjson.JSONDecodeError:
        return None
    return data if isinstance(data, dict | list) else None


def leaves(data: Any, place: Place = ()) -> Iterator[tuple[Place, Any]]:
    if isinstance(data, dict | list):
        for key, inner in data.items() if isinstance(data, dict) else enumerate(data):
            yield from leaves(inner, (*place, key))
    else:
        yield place, data


def value_at(data: Any, place: Place) -> Any:
    try:
        for key in place:
            data = data[key]
    except (KeyError, IndexError, TypeError):
        return None
    return data


def rows_at(data: Any, place: Place) -> list[Any]:
    found = value_at(data, place)
    return [row for row in found if isinstance(row, dict | list)] if isinstance(found, list) else []


@dataclass(frozen=True)
class Call:
    request: HttpRequest

    @property
    def endpoint(self) -> tuple[str, str, int]:
        """Equal for calls that differ only in their values, some of which may be in the path."""
        address = urlsplit(self.request.url)
        return self.request.method, address.netloc, address.path.count("/")

    def values(self) -> dict[Place, Any]:
        return dict(leaves(self._parts()))

    def with_values(self, changes: Mapping[Place, Any]) -> Call:
        parts = self._parts()
        for place, value in changes.items():
            holder = parts
            for key, following in pairwise(place):
                if value_at(holder, (key,)) is None:
                    holder[key] = [] if isinstance(following, int) else {}
                holder = holder[key]
            if isinstance(holder, list) and place[-1] == len(holder):
                holder.append(None)
            holder[place[-1]] = value
        path = "/".join(quote(str(part), safe="@:,;=") for part in parts["path"])
        address = urlsplit(self.request.url)._replace(path=path, query=_encoded(parts["query"]))
        body = self.request.body
        if "json" in parts:
            body = orjson.dumps(parts["json"])
        elif "form" in parts:
            body = _encoded(parts["form"]).encode()
        return Call(self.request._replace(url=address.geturl(), body=body))

    def _parts(self) -> dict[Any, Any]:
        address, body = urlsplit(self.request.url), self.request.body
        parts: dict[str, Any] = {
            "path": [unquote(segment) for segment in address.path.split("/")],
            "query": _decoded(address.query),
        }
        headers = {name.lower(): value for name, value in self.request.headers}
        if (data := json_or_none(body)) is not None:
            parts["json"] = data
        elif "urlencoded" in headers.get("content-type", ""):
            parts["form"] = _decoded(body.decode("utf-8", "replace"))
        return parts


def _decoded(query: str) -> dict[str, list[Any]]:
    """GraphQL and others put JSON into a parameter, so that is opened too."""
    parameters: dict[str, list[Any]] = {}
    for name, text in parse_qsl(query, keep_blank_values=True):
        parameters.setdefault(name, []).append(json_or_none(text) or text)
    return parameters


def _encoded(parameters: Mapping[str, list[Any]]) -> str:
    return urlencode(
        [
            (name, orjson.dumps(value) if isinstance(value, dict | list) else value)
            for name, values in parameters.items()
            for value in values
        ],
        quote_via=quote,
    )
