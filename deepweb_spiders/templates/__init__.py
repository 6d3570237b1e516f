"""GEEF templates: apply, learn, check and repair."""
