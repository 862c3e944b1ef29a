"""Fits the weights of language identification, and measures them on speech that the fit never heard."""
