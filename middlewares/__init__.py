"""Downloader middlewares: the gate that every request passes."""
