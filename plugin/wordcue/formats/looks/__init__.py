"""Looks: captions set word by word in the real font, and animated, as ASS events."""
