"""CSS and XPath queries, compiled once."""

from __future__ import annotations

from functools import lru_cache

from lxml import etree


@lru_cache(maxsize=8192)
def xpath_query(expression: str) -> etree.XPath:
    """Raises ValueError when the expression is not valid."""
    try:
        query = etree.XPath(expression, regexp=False, smart_strings=False)
        query(etree.Element("html"))  # unknown functions and variables show only when it runs
    except etree.XPathError as error:
        raise ValueError(f"not an XPath expression: {error}") from None
    return query


@lru_cache(maxsize=8192)
def css_query(selector: str) -> etree.XPath:
    """Knows `::text` and `::attr(name)`. Raises ValueError when the selector is not valid."""
    from cssselect import SelectorError
    from parsel.csstranslator import css2xpath

    try:
        return xpath_query(css2xpath(selector))
    except (SelectorError, RecursionError) as error:
        raise ValueError(f"not a CSS selector: {error}") from None
