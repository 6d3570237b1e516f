"""BODED scripts, with their classes and relations."""
