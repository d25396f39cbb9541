"""The errors that users see as a message, without a traceback."""


class PhonascopeError(ValueError):
    """Bad input. The message quotes the bad value and says what to change."""


class UnusableRecording(PhonascopeError):
    """One recording cannot be used. The message is its reason in `excluded.csv`, and the run goes on."""
