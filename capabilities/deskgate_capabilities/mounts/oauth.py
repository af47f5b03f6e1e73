"""Gives a remote mount's requests the tokens of its login. It never opens a browser."""

import shlex
from typing import TYPE_CHECKING

from deskgate.config.model import Mount
from deskgate.errors import DeskgateError
from deskgate.imports import imported
from deskgate.locations import Locations
from deskgate.tokens import Tokens
from deskgate_capabilities.mounts.oauth_store import StoredLogin
from deskgate_capabilities.mounts.trust import USUAL, Trust

if TYPE_CHECKING:
    import httpx2


class LoginNeeded(DeskgateError):
    def __init__(self, name: str, cause: str = "The server wants you to sign in") -> None:
        super().__init__(f"{cause}. Run `{login_command(name)}`.")


def login_command(name: str) -> str:
    return f"deskgate mount login {shlex.quote(name)}"


def has_own_authorization(mount: Mount) -> bool:
    return "authorization" in map(str.lower, mount.headers)


async def background_auth(
    name: str, url: str, locations: Locations, tokens: Tokens, trust: Trust = USUAL
) -> "httpx2.Auth":
    """For one connection to `url`. A request that needs a login raises `LoginNeeded`.

    Raises `TokenError` if there was a login and the keyring does not answer.
    """
    await imported(f"{__package__}.oauth_requests")
    from deskgate_capabilities.mounts.oauth_requests import BackgroundAuth

    stored = StoredLogin(locations, name, url, trust)
    return BackgroundAuth(stored, await stored.key_if_signed_in(tokens))
