"""One parsed page: its text, links and typed values."""
