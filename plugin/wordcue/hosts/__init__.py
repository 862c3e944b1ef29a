"""Thin callers of the public API for other programs."""
