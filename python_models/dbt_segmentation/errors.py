"""The one error that users are meant to read."""

from types import TracebackType


class InputError(Exception):
    """Input or settings that the user must mend. The message names the cause and the remedy.

    dbt prints a Python model's exception with its traceback and causes, which would bury the
    message. This one reports neither.
    """

    __cause__ = None
    __suppress_context__ = True

    @property
    def __traceback__(self) -> TracebackType | None:
        return None

    @__traceback__.setter
    def __traceback__(self, traceback: TracebackType | None) -> None:
        pass
