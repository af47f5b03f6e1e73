"""Signs in to a remote mount, and out again. Only the person starts either."""

import asyncio
import importlib
import shutil
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, field

from deskgate.errors import CallError, DeskgateError
from deskgate.locations import Locations
from deskgate.tokens import TokenError, Tokens
from deskgate.workers import in_worker
from deskgate_capabilities.desktop.openers import find_opener
from deskgate_capabilities.desktop.session import required
from deskgate_capabilities.mounts.oauth_store import StoredLogin, logins_of

PATIENCE_SECONDS: float = 300
_REVOKE_SECONDS = 5


class LoginFailed(DeskgateError):
    """An earlier login, if there was one, still stands."""


@dataclass(frozen=True)
class OwnClient:
    """What the person registered with a server that does not let programs register themselves."""

    id: str
    secret: str | None = field(default=None, repr=False)


def open_in_browser(address: str) -> None:
    try:
        required(find_opener())(address)
    except CallError:
        message = "No browser opened. Run `deskgate mount login`, which prints the address."
        raise LoginFailed(message) from None


async def login(
    name: str,
    url: str,
    locations: Locations,
    tokens: Tokens,
    open_browser: Callable[[str], object] = open_in_browser,
    *,
    client: OwnClient | None = None,
    port: int = 0,
) -> None:
    """Returns once the tokens are stored. `url` has its variables filled in.

    `open_browser` may block or be async. It is given an address on 127.0.0.1 that leads on to the
    server's page, so nothing that a server chose reaches the desktop's opener.
    """
    await in_worker(importlib.import_module, f"{__package__}.login_flow")
    from deskgate_capabilities.mounts.login_flow import sign_in

    stored = StoredLogin(locations, name, url)
    key = await stored.key_to_sign_in(tokens)
    await sign_in(stored, key, open_browser, client, port, PATIENCE_SECONDS)
    await in_worker(stored.mark_signed_in)


async def forget(name: str, locations: Locations, tokens: Tokens, url: str | None = None) -> None:
    """Deletes the mount's login, if it has one. With `url`, the server is asked to revoke it."""
    if url is not None:
        with suppress(TokenError, TimeoutError):
            async with asyncio.timeout(_REVOKE_SECONDS):
                await _revoke(StoredLogin(locations, name, url), tokens)
    with suppress(FileNotFoundError):
        await in_worker(shutil.rmtree, logins_of(locations, name))


async def _revoke(stored: StoredLogin, tokens: Tokens) -> None:
    if key := await stored.key_if_signed_in(tokens):
        await in_worker(importlib.import_module, f"{__package__}.login_flow")
        from deskgate_capabilities.mounts.login_flow import sign_out

        await sign_out(stored, key)
