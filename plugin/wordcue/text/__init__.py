"""Facts about writing, each stated once: words, scripts, sentence ends, width and languages."""
