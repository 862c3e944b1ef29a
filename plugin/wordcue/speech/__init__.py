"""Voice detection, windows, repair and language."""
