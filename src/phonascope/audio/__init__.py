"""Decoding, quality checks and preprocessing."""
