"""Putting someone's cues back on time. Pure functions of the cues and of what is known of the speech."""
