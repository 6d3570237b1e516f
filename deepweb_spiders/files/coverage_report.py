"""A coverage report as one HTML file with no script and nothing to load, and its seed file."""

from __future__ import annotations

import math
from collections.abc import Mapping
from typing import Any

from jinja2 import Environment, PackageLoader

from deepweb_spiders.coverage.quality import THRESHOLDS
from deepweb_spiders.coverage.summary import description, figure_groups, main_figures, percent


def report_html(report: Mapping[str, Any]) -> str:
    jinja = Environment(
        loader=PackageLoader("deepweb_spiders.files", "report_templates"),
        autoescape=True,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    jinja.filters.update(percent=percent, across=_across, up=_up)
    return jinja.get_template("coverage.html").render(
        report=report,
        description=description(report),
        figures=main_figures(report),
        groups=figure_groups(report),
    )


def missing_seeds(report: Mapping[str, Any]) -> str:
    """An address a line, the most important first."""
    return "".join(f"{page['url']}\n" for page in report["missing"])


def _across(top: float) -> float:
    """Where a threshold lies on the curve's logarithmic axis."""
    return round(640 - 584 * math.log(top) / math.log(THRESHOLDS[0]), 1)


def _up(share: float) -> float:
    return round(230 - 216 * share, 1)
