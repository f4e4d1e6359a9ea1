"""The one error that people are meant to read."""


class Refused(ValueError):
    """An input that cannot be taken. The message tells its author why, and nothing has changed."""
