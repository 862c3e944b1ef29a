"""Who says each word. See docs/how-it-works.md."""
