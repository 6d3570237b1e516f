"""Probing an interface, choosing its queries and estimating its size."""
