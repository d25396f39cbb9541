"""Glottal inverse filtering, the measures taken from it, and synthetic voices with a known source."""
