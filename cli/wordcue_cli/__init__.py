"""The `wordcue` command."""
