"""`wordcue sync`: the same cues, on time. The fitting itself is in timing/sync."""
