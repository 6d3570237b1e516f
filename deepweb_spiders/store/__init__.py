"""The document store, on SQLite or MongoDB."""
