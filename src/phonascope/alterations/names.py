"""The names of the altered versions of a recording. Nothing heavy is imported, since the config is checked by these."""

CONDITIONS = {
    "noise": "pink noise and mains hum, 30 dB below the voice",
    "babble": "six synthetic talkers, 25 dB below the voice",
    "room": "an office with 0.4 s of reverberation, 30 cm from the microphone",
    "far_room": "an office with 0.6 s of reverberation, 1 m from the microphone",
    "microphone": "a small microphone, which loses the bass and adds a peak",
    "codec": "Opus at 24 kbit/s, as in a voice message",
    "headset": "the SBC codec at 62 kbit/s, as in a Bluetooth headset",
    "denoised": "the noise, and then a noise suppressor, as in a video call",
    "phone": "the room, the noise, the microphone and the codec together",
    "pauses": "up to 2 s of quiet noise and a click, before the voice and after it",
}


def copy_names(count: int) -> list[str]:
    return [f"copy{number}" for number in range(1, count + 1)]


def altered_content(content: str, version: str) -> str:
    """What an altered version's features are stored under. Without a version, the recording's own content digest."""
    return f"{content}.{version}" if version else content


def original_content(content: str) -> str:
    return content.partition(".")[0]
