"""The file name endings that count as recordings when a folder is searched."""

# Lossless formats come first: of several copies of one recording, the earliest in this order is read.
AUDIO_SUFFIXES = (
    *(".nsp", ".wav", ".flac", ".aif", ".aiff", ".hea"),
    *(".mp3", ".m4a", ".aac", ".ogg", ".oga", ".opus", ".webm", ".wma", ".amr", ".3gp"),
)
