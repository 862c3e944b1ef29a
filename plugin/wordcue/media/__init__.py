"""Probing, audio, shot changes, burning and embedding."""
