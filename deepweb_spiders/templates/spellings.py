"""Patterns for texts: counts, dates, lengths of time, and texts like a given one."""

import re

COUNT = r"\d(?:[\d,.]|\s(?=\d{3}\b))*(?:\s?(?:[KMB]\b|[万亿萬億]))?"
DATE = (
    r"\d{4}\s?[-/.年]\s?\d\d?\s?[-/.月]\s?\d\d?日?|\d\d?[/.-]\d\d?[/.-]\d{4}"
    r"|[^\W\d]{3,9}\.? \d\d?(?:st|nd|rd|th)?,? \d{4}"
    r"|\d\d?(?:st|nd|rd|th|\.)? (?:de )?[^\W\d]{3,10}\.?,? (?:de )?\d{4}"
)
DURATION = r"\d+:\d\d(?::\d\d)?|(?:\d+ ?(?:h|hr|min|s|sec)[a-z]*\b\.?,? ?)+"


def literal(text: str) -> str:
    """A pattern for a text, whatever its white space. Easier to read than `re.escape`."""
    return re.sub(r"\s+", r"\\s+", re.sub(r"[][\\.^$*+?{}()|]", r"\\\g<0>", text))


def shape(text: str) -> str:
    """A pattern for a text with any numbers in it."""
    number = r"\d(?:\d|(?:[,:]|\\\.)(?=\d))*"
    return re.sub(number, lambda n: r"\d[\d:]*" if ":" in n[0] else r"\d[\d,.]*", literal(text))
