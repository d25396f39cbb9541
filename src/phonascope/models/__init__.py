"""Trained models: refitting, saving, loading and applying them."""
