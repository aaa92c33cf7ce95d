"""The one error that users are meant to read."""


class InputError(ValueError):
    """A fault in a config or file. Its message names the file, the place and the remedy."""
