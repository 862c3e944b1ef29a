"""The one pipeline, with its options, cache, outputs and batches."""
