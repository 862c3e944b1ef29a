"""Boundary refinement, CTC alignment, and matching text to timed words."""
