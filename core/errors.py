"""The failures that a user can act on. Each message is one line that names the cause and the remedy."""


class InputError(Exception):
    """A file, name or setting cannot be used."""


class ModelError(Exception):
    """A language model cannot be reached, or never gave a usable answer."""


class Cancelled(Exception):
    """The user stopped the work."""
