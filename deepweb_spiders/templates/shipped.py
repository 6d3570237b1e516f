"""The templates that come with the package, in files named after their sites."""

from __future__ import annotations

from functools import cache
from importlib.resources import files
from typing import TYPE_CHECKING
from urllib.parse import urlsplit

if TYPE_CHECKING:
    from deepweb_spiders.templates.model import Template

_FOLDER = files(__package__) / "sites"


@cache
def shipped_sites() -> list[str]:
    return sorted(file.name.removesuffix(".yaml") for file in _FOLDER.iterdir())


def shipped_template(url: str) -> Template | None:
    host = f".{urlsplit(url).hostname}"
    return next((_loaded(site) for site in shipped_sites() if host.endswith(f".{site}")), None)


@cache
def _loaded(site: str) -> Template:
    import yaml

    from deepweb_spiders.templates.model import Template

    return Template.model_validate(yaml.safe_load((_FOLDER / f"{site}.yaml").read_bytes()))
