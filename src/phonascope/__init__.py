"""Voice-disorder classifiers from recordings, and a report that can be believed."""
