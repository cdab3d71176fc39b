"""The exceptions that whichsense raises on purpose."""


class WhichsenseError(Exception):
    """Base of every error whose message is meant for the user."""


class InputError(WhichsenseError, ValueError):
    """A text, file or option cannot be used as given."""


class NotFoundError(WhichsenseError, LookupError):
    """A word or sense is absent from the inventory or from the input."""


class MissingExtraError(WhichsenseError, ImportError):
    """A feature needs an optional dependency."""

    def __init__(self, extra: str) -> None:
        super().__init__(f"This needs the '{extra}' extra: pip install 'whichsense[{extra}]'")
