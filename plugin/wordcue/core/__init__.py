"""The model that flows between stages, errors and files."""
