"""The one exception for bad input."""


class DataError(ValueError):
    """The data cannot be used. The message names the cause and what to do about it."""
