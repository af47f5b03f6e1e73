"""Why a connection to a server ended or never began."""

from collections.abc import Iterator

from deskgate.errors import DeskgateError

LARGEST_MESSAGE_BYTES = 64 * 1024 * 1024


class Lost(DeskgateError):
    """The message is for the person, and may quote the server."""


class TooLarge(Lost):
    def __init__(self) -> None:
        super().__init__(f"It sent a message of over {LARGEST_MESSAGE_BYTES >> 20} MB.")


def causes(error: BaseException) -> Iterator[BaseException]:
    """The error and all that it wraps, outermost first."""
    found = [error]
    for each in found:
        inner = each.exceptions if isinstance(each, BaseExceptionGroup) else ()
        found += [e for e in (*inner, each.__cause__ or each.__context__) if e and e not in found]
        if isinstance(each, Exception) and not inner:
            yield each
