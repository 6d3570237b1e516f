"""A template: a site, its kinds of page, and the rules that read each field."""

from __future__ import annotations

from difflib import get_close_matches
from functools import cached_property
from typing import Annotated, Any, Literal, Self
from urllib.parse import urlsplit

import pydantic
from pydantic import AfterValidator, BeforeValidator, model_validator

from deepweb_spiders.errors import InputError
from deepweb_spiders.page.urls import canonical, in_scope, seed_address, site_of
from deepweb_spiders.templates import timed
from deepweb_spiders.templates.fields import STANDARD_TYPES, VIDEOS, FieldType
from deepweb_spiders.templates.selectors import css_query, xpath_query

# What a stored row holds beside its fields.
BOOKKEEPING = frozenset({"_id", "site", "first_seen", "last_seen", "previous", "extraction"})
# Collections that other parts of the product read, and so must keep their shape.
_TAKEN_COLLECTIONS = frozenset(
    "classes columns entities failures interfaces meta objects pages queries records relations "
    "repairs runs script_pages wrappers".split()
)


def _checked_by(check: Any) -> AfterValidator:
    def checked(text: str) -> str:
        try:
            check(text)
        except InputError as error:
            raise ValueError(str(error)) from None
        return text

    return AfterValidator(checked)


def _check_field_name(name: str) -> None:
    if name in BOOKKEEPING:
        raise ValueError(f"{name!r} is a column that every row has; name the field otherwise")
    if "." in name or name.startswith("$"):
        raise ValueError("a field's name cannot hold a dot or start with $")


def _check_collection(name: str) -> None:
    if name in _TAKEN_COLLECTIONS or name.startswith(("frontier_", "sqlite_")):
        raise ValueError(f"the collection {name!r} has another use; name another")
    if not timed.fits("[a-z][a-z0-9_]{0,47}", name):
        raise ValueError("a collection's name is lower-case letters, digits and _")


def _listed(value: Any) -> Any:
    return value if isinstance(value, list | tuple) else [value]


Text = Annotated[str, pydantic.StringConstraints(min_length=1)]
Pattern = Annotated[Text, _checked_by(timed.compiled)]
Address = Annotated[Text, _checked_by(seed_address)]
Rules = Annotated[tuple["Rule", ...], BeforeValidator(_listed), pydantic.Field(min_length=1)]


class _Node(pydantic.BaseModel, frozen=True, extra="forbid", populate_by_name=True):
    @classmethod
    def key_names(cls) -> list[str]:
        return [field.alias or name for name, field in cls.model_fields.items()]

    @classmethod
    def _expanded(cls, written: Any) -> Any:
        """The long form of what may be written in short."""
        return written

    @model_validator(mode="before")
    @classmethod
    def _with_known_keys(cls, written: Any) -> Any:
        data = cls._expanded(written)
        for key in data if isinstance(data, dict) else ():
            if key not in cls.model_fields and key not in (known := cls.key_names()):
                close = get_close_matches(str(key).lower(), known, 1)
                hint = f"did you mean {close[0]!r}?" if close else f"use {', '.join(known)}"
                raise UnknownKey(key, hint)
        return data


class UnknownKey(ValueError):
    def __init__(self, key: str, hint: str) -> None:
        super().__init__(f"unknown key {key!r}; {hint}")
        self.key = key


class Rule(_Node, frozen=True):
    """One way to find a field's texts. An anchor may be the start of an XPath."""

    regex: Pattern | None = None
    css: Annotated[Text, _checked_by(css_query)] | None = None
    anchor: Text | None = None
    xpath: Annotated[Text, _checked_by(xpath_query)] | None = None
    json_path: Text | None = pydantic.Field(default=None, alias="json")
    together: Rules | None = None
    either: Rules | None = None
    keep: Pattern | None = None
    split: Pattern | None = None
    limit: pydantic.PositiveInt | None = None

    @classmethod
    def _expanded(cls, written: Any) -> Any:
        return {"regex": written} if isinstance(written, str) else written

    @model_validator(mode="after")
    def _of_one_kind(self) -> Self:
        kinds = (self.regex, self.css, self.anchor or self.xpath, self.json_path)
        if sum(kind is not None for kind in (*kinds, self.together, self.either)) != 1:
            raise ValueError(
                "a rule needs just one of regex, css, xpath, anchor, json, together, either"
            )
        return self


class Validation(_Node, frozen=True):
    required: bool = False
    pattern: Pattern | None = None
    min: pydantic.FiniteFloat | None = None
    max: pydantic.FiniteFloat | None = None
    min_length: pydantic.NonNegativeInt | None = None
    max_length: pydantic.PositiveInt | None = None

    @classmethod
    def _expanded(cls, written: Any) -> Any:
        return {"pattern": written} if isinstance(written, str) else written

    @property
    def limits(self) -> bool:
        return bool(self.model_fields_set - {"required"})


class Field(_Node, frozen=True):
    rules: Rules
    select: Literal["first", "last", "longest", "all", "any", "join"] | None = None
    separator: str = " "
    type: FieldType | None = None
    day_first: bool | None = None
    validation: Validation = pydantic.Field(default=Validation(), alias="validate")

    @classmethod
    def _expanded(cls, written: Any) -> Any:
        if isinstance(written, str | list):
            return {"rules": written}
        if isinstance(written, dict) and "rules" not in written:
            rule = {key: value for key, value in written.items() if key in Rule.key_names()}
            if rule:
                return {"rules": rule} | {k: v for k, v in written.items() if k not in rule}
        return written

    def type_as(self, name: str) -> FieldType:
        return self.type or STANDARD_TYPES.get(name, "text")

    def select_as(self, name: str) -> str:
        return self.select or ("all" if name == "tags" else "first")


class PageKind(_Node, frozen=True):
    """The pages whose address, or whose path if the pattern starts with `/`, fits `url`."""

    url: Pattern
    collection: Annotated[str, _checked_by(_check_collection)] | None = None
    fields: dict[Annotated[Text, _checked_by(_check_field_name)], Field] = {}

    @property
    def is_list(self) -> bool:
        return not self.fields and self.collection is None

    @property
    def rows_go_to(self) -> str:
        return self.collection or VIDEOS

    @model_validator(mode="after")
    def _with_numbers_for_ranges(self) -> Self:
        for name, field in self.fields.items():
            ranged = (field.validation.min, field.validation.max) != (None, None)
            if ranged and field.type_as(name) in ("text", "url", "date"):
                raise ValueError(f"min and max need a type that is a number, and {name} has none")
        return self

    def fits(self, url: str) -> bool:
        if self.url.lstrip("^").startswith("/"):
            url = "/" + url.partition("://")[2].partition("/")[2]
        return timed.fits(self.url, url) or ("=" in url and timed.fits(self.url, canonical(url)))


class Template(_Node, frozen=True):
    site: Text
    repairs: str | None = None  # the digest of the template that this one was repaired from
    start_urls: Annotated[tuple[Address, ...], BeforeValidator(_listed)] = ()
    pages: Annotated[tuple[PageKind, ...], BeforeValidator(_listed), pydantic.Field(min_length=1)]

    @cached_property
    def sites(self) -> frozenset[str]:
        addresses = [seed_address(url) for url in self.start_urls]
        try:
            return frozenset(map(site_of, [*addresses, seed_address(self.site)]))
        except InputError:
            return frozenset(map(site_of, addresses))

    def covers(self, url: str) -> bool:
        """Whether the address is on this template's site, or on a host that its patterns name."""
        parts = urlsplit(url)
        if any(site == parts.hostname or in_scope(url, site) for site in self.sites):
            return True
        whole = (kind.url for kind in self.pages if kind.url.lstrip("^").startswith("http"))
        return any(
            timed.fits(pattern, f"{parts.scheme}://{parts.netloc}/", True) for pattern in whole
        )

    def kind_of(self, url: str) -> PageKind | None:
        return next((kind for kind in self.pages if kind.fits(url)), None)

    def to_data(self) -> dict[str, Any]:
        return self.model_dump(mode="json", by_alias=True, exclude_defaults=True)


def first_mistake(error: pydantic.ValidationError) -> tuple[tuple[str | int, ...], str]:
    """The keys that lead to a mistake in a template, and its cause in plain words."""
    details = error.errors()[0]
    place = tuple(key for key in details["loc"] if key != "[key]")
    cause = details.get("ctx", {}).get("error")
    if isinstance(cause, UnknownKey):
        return (*place, cause.key), str(cause)
    plainer = {
        "missing": "is missing",
        "model_type": "should be keys with values",
        "dict_type": "should be keys with values",
        "string_type": "should be one text; quote it if it has brackets or a colon",
        "string_too_short": "is empty",
        "too_short": "is empty",
    }
    default = f"{details['msg'].removeprefix('Input ')}, not {details['input']!r:.60}"
    return place, str(cause or plainer.get(details["type"], default))
