"""Training the speaker heads."""
