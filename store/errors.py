"""What can go wrong with the file."""


class StoreError(Exception):
    """Its message names the cause and the remedy."""


class Unreadable(StoreError):
    """The file is missing, is no audit, is damaged or comes from a newer release."""


class Unwritable(StoreError):
    """A write failed and changed nothing."""
