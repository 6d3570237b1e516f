"""One request across the sources of a subject."""
