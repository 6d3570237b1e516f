"""Patterns for the stretch of a longer text that may be a count, a date or a length of time."""

COUNT = r"\d(?:[\d,.]|\s(?=\d{3}\b))*(?:\s?(?:[KMB]\b|[万亿萬億]))?"
DATE = (
    r"\d{4}\s?[-/.年]\s?\d\d?\s?[-/.月]\s?\d\d?日?|\d\d?[/.-]\d\d?[/.-]\d{4}"
    r"|[^\W\d]{3,9}\.? \d\d?(?:st|nd|rd|th)?,? \d{4}"
    r"|\d\d?(?:st|nd|rd|th|\.)? (?:de )?[^\W\d]{3,10}\.?,? (?:de )?\d{4}"
)
DURATION = r"\d+:\d\d(?::\d\d)?|(?:\d+ ?(?:h|hr|min|s|sec)[a-z]*\b\.?,? ?)+"
