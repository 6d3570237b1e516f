"""Interfaces as documents for the store."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import MISSING, fields, replace
from typing import Any

from deepweb_spiders.forms.hidden import is_token
from deepweb_spiders.forms.model import Attribute, Control, Form, Interface, Option
from deepweb_spiders.page.urls import canonical

Data = Mapping[str, Any]


def interface_to_data(interface: Interface) -> dict[str, Any]:
    """JSON-like data with no token values. Names from the site are values, never keys."""
    form = interface.form
    stored = replace(
        form,
        page_url=_without_session(form.page_url),
        action=_without_session(form.action),
        controls=tuple(map(_without_secret, form.controls)),
        inert=tuple(map(_without_secret, form.inert)),
    )
    return {
        "kind": interface.kind,
        "submittable": interface.submittable,
        "refusal": interface.refusal,
        "form": _plain(stored),
        "attributes": [
            {**_plain(attribute), "role": attribute.role} for attribute in interface.attributes
        ],
        "roles": [{"control": name, "role": role} for name, role in interface.roles.items()],
    }


def interface_from_data(data: Data) -> Interface:
    form = data["form"]
    controls = {key: tuple(map(_control, form.get(key, ()))) for key in ("controls", "inert")}
    return Interface(
        Form(**{**form, **controls}),
        data["kind"],
        data["refusal"],
        tuple(map(_attribute, data["attributes"])),
        {entry["control"]: entry["role"] for entry in data["roles"]},
    )


def _without_secret(control: Control) -> Control:
    is_secret = control.type == "password" or is_token(control)
    return replace(control, value="") if is_secret else control


def _without_session(url: str) -> str:
    plain = canonical(url)
    return (
        url if (url.count("="), url.count("(")) == (plain.count("="), plain.count("(")) else plain
    )


def _plain(value: Any) -> Any:
    if isinstance(value, tuple):
        return [_plain(item) for item in value]
    if isinstance(value, Form | Control | Option | Attribute):
        pairs = ((field, getattr(value, field.name)) for field in fields(value))
        return {f.name: _plain(v) for f, v in pairs if f.default is MISSING or v != f.default}
    return value


def _options(data: Data, key: str) -> tuple[Option, ...]:
    return tuple(Option(**option) for option in data.get(key, ()))


def _control(data: Data) -> Control:
    return Control(**{**data, "options": _options(data, "options")})


def _attribute(data: Data) -> Attribute:
    texts = {key: tuple(data.get(key, ())) for key in ("controls", "parts", "end_labels")}
    options = {key: _options(data, key) for key in ("values", "operators")}
    return Attribute(**{**data, **texts, **options})
