"""An interface as `deepweb inspect` shows it."""

from __future__ import annotations

from collections.abc import Iterator
from typing import Any

from deepweb_spiders.forms.model import Attribute, Interface


def interface_summary(interface: Interface) -> dict[str, Any]:
    form = interface.form
    return {
        "kind": interface.kind,
        "submittable": interface.submittable,
        "refusal": interface.refusal,
        "method": form.method,
        "action": form.action,
        "controls": form.control_names,
        "attributes": [row for attribute in interface.attributes for row in _rows(attribute)],
    }


def _rows(attribute: Attribute) -> Iterator[dict[str, Any]]:
    """One row for each caption on the page: a range with a caption at each end takes two."""
    row = {
        "label": attribute.label,
        "type": attribute.type,
        "controls": list(attribute.controls),
        "values": [option.label for option in attribute.values],
        "role": attribute.role,
        "default": attribute.default,
        "unit": attribute.unit,
        "parts": list(attribute.parts),
    }
    if not attribute.end_labels:
        yield row
    middle = len(attribute.controls) // 2
    for label, end in zip(attribute.end_labels, (slice(middle), slice(middle, None)), strict=False):
        half = {"controls": list(attribute.controls[end]), "parts": list(attribute.parts[end])}
        yield {**row, **half, "label": label, "range": attribute.label}
