"""Why a connection ended or never began.

No sentence quotes a server or a library: either may repeat the credential it was given.
"""

import ssl
from typing import ClassVar

from deskgate.errors import DeskgateError
from deskgate.mdp.events import ConnectionState


class ConnectionFailed(DeskgateError):
    state: ClassVar[ConnectionState] = "offline"


class Offline(ConnectionFailed):
    """Nobody listens, or the connection dropped. Servers come and go, so this is normal."""


class SessionLost(Offline):
    """The HTTP loop's 404, which stands for a restart, an expiry and an eviction alike."""

    def __init__(self) -> None:
        super().__init__("The server no longer knows this session.")


class Problem(ConnectionFailed):
    """Something that retrying is unlikely to cure."""

    state = "problem"


class Evicted(Problem):
    def __init__(self) -> None:
        super().__init__(
            "Another client with the same id took this one's place on the server. "
            "Stop it, or give one of the two another id."
        )


class Rejected(Problem):
    def __init__(self) -> None:
        super().__init__(
            "The server rejected this client's token, id, catalog or message. "
            "Check the token, then the server's log."
        )


def of_status(status: int) -> ConnectionFailed:
    """What an unwanted HTTP status means."""
    if status in (401, 403):
        return Problem(f"The server refused access (HTTP {status}). Set a token that it accepts.")
    if 300 <= status < 400:
        return Problem(
            f"The server redirects (HTTP {status}), and credentials do not follow redirects. "
            "Use the URL it points to."
        )
    if status >= 500 or status in (408, 429):
        return Offline(f"The server is not available (HTTP {status}).")
    return Problem(f"The answer (HTTP {status}) is not that of an MDP server. Check the URL.")


def of_error(error: BaseException) -> ConnectionFailed:
    """What an exception from the network stack means, however deeply it is wrapped."""
    if isinstance(error, ConnectionFailed):
        return error
    causes: list[BaseException] = []
    cause: BaseException | None = error
    while cause is not None and cause not in causes:
        causes.append(cause)
        cause = cause.__cause__ or cause.__context__
    for cause in causes:
        if isinstance(cause, ssl.SSLCertVerificationError):
            return Problem(
                f"The server's TLS certificate is not trusted ({cause.verify_message}). "
                "Check the host name, or set ca_file to the authority that signed it."
            )
        # Its subclasses only say that the connection was cut or has to wait.
        if type(cause) is ssl.SSLError:
            return Problem(
                f"TLS failed ({cause.reason}). Check that the server speaks TLS on this port."
            )
    if isinstance(error, TimeoutError):
        return Offline("The server does not answer. Check that it is running.")
    return Offline("The server cannot be reached. Check its address, and that it is running.")
