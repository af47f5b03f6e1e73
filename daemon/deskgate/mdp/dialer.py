"""Where a server is, and the checks that precede the first byte on any connection to it."""

import asyncio
import re
import socket
import ssl
from dataclasses import dataclass, field
from pathlib import Path
from urllib.parse import urlsplit

from deskgate.catalog import Auth
from deskgate.mdp.failures import Offline, Problem
from deskgate.system import listeners
from deskgate.workers import in_worker

_HEADER_NAME = re.compile(r"[\w!#$%&'*+.^`|~-]+", re.ASCII)
_HEADER_VALUE = re.compile(r"(?:[!-~](?:[ -~]*[!-~])?)?")
# The far end may have no owner until the listener has accepted it.
_OWNER_PAUSES = (0.002, 0.01, 0.05, 0.1, 0.3, 0.5, 1, 2)


def is_loopback(url: str) -> bool:
    """Whether the URL names this machine's loopback interface. Nothing is looked up."""
    try:
        host = urlsplit(url).hostname or ""
        return host == "localhost" or listeners.address_of(host).is_loopback
    except ValueError:
        return False


@dataclass
class Dialer:
    url: str
    ca_file: str | Path | None = None
    allow_plaintext: bool = False
    allow_other_user: bool = False
    cookie: str | None = field(default=None, repr=False)

    @property
    def scheme(self) -> str:
        return self.url.partition("://")[0].lower()

    @property
    def secure(self) -> bool:
        return self.scheme in ("wss", "https")

    @property
    def http_origin(self) -> str:
        return f"{'https' if self.secure else 'http'}://{urlsplit(self.url).netloc}"

    async def prepare(self) -> ssl.SSLContext | None:
        """Check the URL, and return the TLS context if it needs one."""
        self._check_url()
        if not self.secure:
            return None
        try:
            return await in_worker(self._tls_context)
        except (OSError, ValueError, RuntimeError):
            raise Problem(
                f"The ca_file {self.ca_file} cannot be read as PEM certificates. "
                "Check its path and contents."
            ) from None

    def headers(self, auth: Auth | None) -> dict[str, str]:
        headers = {"cookie": self.cookie} if self.cookie else {}
        if auth and auth.token:
            headers["authorization"] = f"{auth.scheme or 'Bearer'} {auth.token}"
        if auth and auth.headers:
            headers |= {name.lower(): value for name, value in auth.headers.items()}
        for name, value in headers.items():
            if not (_HEADER_NAME.fullmatch(name) and _HEADER_VALUE.fullmatch(value)):
                raise Problem(
                    "The token or an auth header has characters that HTTP cannot carry. "
                    "Set it again, in ASCII and without line breaks."
                )
        return headers

    async def check_peer(self, connected: socket.socket) -> None:
        """Refuse plaintext to the wrong party.

        Asking about the connected socket leaves no moment in which the port could change hands.
        """
        if self.secure:
            return
        ours, theirs = connected.getsockname()[:2], connected.getpeername()[:2]
        if not listeners.address_of(theirs[0]).is_loopback:
            self._check_plaintext_allowed()
            return
        if self.allow_other_user:
            return
        for pause in _OWNER_PAUSES:
            owner = await in_worker(listeners.peer_owner, ours, theirs)
            if owner == "trusted":
                return
            if owner == "other_user":
                raise Problem(
                    f"Port {theirs[1]} belongs to another user of this computer, so nothing was "
                    "sent. Use another port, or set allow_other_user if you trust them."
                )
            if _has_hung_up(connected):
                raise Offline("The server closed the connection at once.")
            await asyncio.sleep(pause)
        raise Problem(
            f"It is not clear which user listens on port {theirs[1]}, so nothing was sent. "
            "Check that the server responds; use TLS, or set allow_other_user if you trust it."
        )

    def _check_url(self) -> None:
        try:
            parts = urlsplit(self.url)
            usable = parts.hostname and parts.port != 0 and "@" not in parts.netloc
        except ValueError:
            usable = False
        if not usable or self.scheme not in ("ws", "wss", "http", "https"):
            raise Problem(
                "The server's URL is not usable. Write it like ws://127.0.0.1:47372, "
                "with ws, wss, http or https and without a user name or password."
            )
        if not self.secure and not is_loopback(self.url):
            self._check_plaintext_allowed()

    def _check_plaintext_allowed(self) -> None:
        if not self.allow_plaintext:
            raise Problem(
                "Calls and tokens would leave this computer unencrypted. "
                "Use wss or https, or set allow_plaintext."
            )

    def _tls_context(self) -> ssl.SSLContext:
        ca_file = Path(self.ca_file).expanduser() if self.ca_file else None
        return ssl.create_default_context(cafile=ca_file)


def _has_hung_up(connected: socket.socket) -> bool:
    try:
        with connected.dup() as copy:  # asyncio's wrapper does not offer recv
            copy.setblocking(False)
            return not copy.recv(1, socket.MSG_PEEK)
    except BlockingIOError:
        return False
    except OSError:
        return True
