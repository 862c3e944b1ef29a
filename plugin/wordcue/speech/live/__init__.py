"""Recognising speech while it is spoken."""
