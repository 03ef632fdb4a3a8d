"""The error that users see."""


class InputError(ValueError):
    """Something the user gave cannot be used. The message names the cause and is shown as it is."""
