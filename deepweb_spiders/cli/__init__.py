"""The deepweb command."""
