"""Readers that turn a corpus into a list of recordings. They decode no audio and import nothing heavy."""
