"""The HTTP clients of a remote mount and of its login, and whom they speak to. Slow to import."""

import socket
import ssl
from typing import Any

import httpx2

from deskgate.mdp import is_loopback
from deskgate.mdp.dialer import Dialer
from deskgate.mdp.failures import ConnectionFailed, Problem
from deskgate.system.listeners import peer_owner
from deskgate.workers import in_worker
from deskgate_capabilities.mounts.failures import Lost
from deskgate_capabilities.mounts.trust import Trust


class WrongListener(Lost, httpx2.ConnectError):
    def __init__(self, message: str) -> None:
        httpx2.ConnectError.__init__(self, message)


def http_client(url: str, trust: Trust, **options: Any) -> httpx2.AsyncClient:
    """Blocks, since it loads the certificates."""
    client = httpx2.AsyncClient(
        verify=_tls_context(trust.ca_file),
        trust_env=not is_loopback(url),  # a proxy has a loopback of its own
        mounts={"http://": None},  # and would see the plaintext
        **options,
    )
    if not trust.allow_other_user:
        client.event_hooks["request"].append(_ListenerCheck().attach)
    return client


def _tls_context(ca_file: str | None) -> ssl.SSLContext:
    """The system's authorities stay, since a private server's login may be at a public one."""
    context = httpx2.create_ssl_context()
    if ca_file:
        try:
            context.load_verify_locations(ca_file)
        except (OSError, ValueError):
            raise Lost(
                f"Its ca_file {ca_file} cannot be read as PEM certificates. "
                "Check its path and contents."
            ) from None
    return context


class _ListenerCheck:
    """Looks at each plaintext connection before its first byte, since ports change hands."""

    def __init__(self) -> None:
        self._has_passed = False

    async def attach(self, request: httpx2.Request) -> None:
        async def trace(event: str, info: dict[str, Any]) -> None:
            if event == "connection.connect_tcp.complete":
                stream = info["return_value"]
                try:
                    await self._check(Dialer(str(request.url)), stream.get_extra_info("socket"))
                except BaseException:
                    await stream.aclose()
                    raise

        request.extensions["trace"] = trace

    async def _check(self, dialer: Dialer, connected: socket.socket) -> None:
        ends = connected.getsockname()[:2], connected.getpeername()[:2]
        while True:
            try:
                await dialer.check_peer(connected)
                self._has_passed = True
                return
            except ConnectionFailed as error:
                # A server that is busy with a call has not accepted yet, so no owner shows.
                may_be_busy = self._has_passed and isinstance(error, Problem)
                if not may_be_busy or await in_worker(peer_owner, *ends) == "other_user":
                    raise WrongListener(str(error)) from None
