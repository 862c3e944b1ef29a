"""Which of Parakeet's feed-forward neurons are worth computing."""
