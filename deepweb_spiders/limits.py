"""Limits on what a site may send, well above what real sites need."""

MAX_PAGE_BYTES = 32 * 1024 * 1024  # as sent, and again after decompression
MAX_PAGE_DEPTH = 2048  # the parser's own bound on nested elements
MAX_FORMS_PER_PAGE = 2000
MAX_OPTIONS_PER_CONTROL = 50_000
MAX_REDIRECTS = 20
MAX_DOWNLOAD_SECONDS = 120

MAX_TABLE_COLUMNS = 1000  # in a CSV file to merge

# Limits on the regular expressions in users' files.
MAX_PATTERN_SECONDS = 0.5  # for one pattern on one text
MAX_PATTERN_REPEATS = 100_000  # counted repeats, multiplied through groups
