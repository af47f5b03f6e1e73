"""Signs in to a remote mount, and out again. Only the person starts either."""

import asyncio
import shutil
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, field
from typing import Any

from deskgate.config.model import Mount
from deskgate.errors import CallError, DeskgateError
from deskgate.imports import imported
from deskgate.locations import Locations
from deskgate.tokens import Tokens
from deskgate.workers import in_worker
from deskgate_capabilities.desktop.openers import find_opener
from deskgate_capabilities.desktop.session import required
from deskgate_capabilities.mounts.oauth import has_own_authorization
from deskgate_capabilities.mounts.oauth_store import StoredLogin, has_login, logins_of
from deskgate_capabilities.mounts.trust import USUAL, Trust
from deskgate_capabilities.mounts.variables import Secrets, resolved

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


async def sign_in(
    name: str, mount: Mount, locations: Locations, tokens: Tokens, **options: Any
) -> None:
    """To a mount as the config has it. The options are those of `login`."""
    if not mount.url:
        raise LoginFailed(f'"{name}" is a local program. Only a mount with a url has a login.')
    if has_own_authorization(mount):
        raise LoginFailed(f'"{name}" has its own Authorization header. To sign in, remove that.')
    url = (await resolved(name, mount, tokens, secrets := Secrets())).url or ""
    try:
        await login(name, url, locations, tokens, trust=Trust.of(mount), **options)
    except DeskgateError as error:
        raise LoginFailed(secrets(str(error))) from None


async def sign_out(name: str, mount: Mount, locations: Locations, tokens: Tokens) -> None:
    url = None
    if await in_worker(has_login, locations, name):
        with suppress(DeskgateError):  # then it is deleted without being revoked
            url = (await resolved(name, mount, tokens)).url
    await forget(name, locations, tokens, url, Trust.of(mount))


async def login(
    name: str,
    url: str,
    locations: Locations,
    tokens: Tokens,
    open_browser: Callable[[str], object] = open_in_browser,
    *,
    client: OwnClient | None = None,
    port: int = 0,
    trust: Trust = USUAL,
) -> None:
    """Returns once the tokens are stored. `url` has its variables filled in.

    `open_browser` may block or be async. It is given an address on 127.0.0.1 that leads on to the
    server's page, so nothing that a server chose reaches the desktop's opener.
    """
    await imported(f"{__package__}.login_flow")
    from deskgate_capabilities.mounts.login_flow import authorize

    stored = StoredLogin(locations, name, url, trust)
    key = await stored.key_to_sign_in(tokens)
    await authorize(stored, key, open_browser, client, port, PATIENCE_SECONDS)
    await in_worker(stored.mark_signed_in)


async def forget(
    name: str, locations: Locations, tokens: Tokens, url: str | None = None, trust: Trust = USUAL
) -> None:
    """Deletes the mount's login, if it has one. With `url`, the server is asked to revoke it."""
    if url is not None:
        with suppress(DeskgateError, TimeoutError):
            async with asyncio.timeout(_REVOKE_SECONDS):
                await _revoke(StoredLogin(locations, name, url, trust), tokens)
    with suppress(FileNotFoundError):
        await in_worker(shutil.rmtree, logins_of(locations, name))


async def _revoke(stored: StoredLogin, tokens: Tokens) -> None:
    if key := await stored.key_if_signed_in(tokens):
        await imported(f"{__package__}.login_flow")
        from deskgate_capabilities.mounts.login_flow import revoke

        await revoke(stored, key)
