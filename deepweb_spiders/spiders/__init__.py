"""The spiders: thin users of the core."""
