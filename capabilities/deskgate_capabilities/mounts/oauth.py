"""Gives a remote mount's requests the tokens of its login. It never opens a browser."""

import importlib
import shlex
from typing import TYPE_CHECKING

from deskgate.errors import DeskgateError
from deskgate.locations import Locations
from deskgate.tokens import Tokens
from deskgate.workers import in_worker
from deskgate_capabilities.mounts.oauth_store import StoredLogin

if TYPE_CHECKING:
    import httpx2


class LoginNeeded(DeskgateError):
    def __init__(self, name: str, cause: str = "The server wants you to sign in") -> None:
        super().__init__(f"{cause}. Run `{login_command(name)}`.")


def login_command(name: str) -> str:
    return f"deskgate mount login {shlex.quote(name)}"


async def background_auth(
    name: str, url: str, locations: Locations, tokens: Tokens
) -> "httpx2.Auth":
    """For one connection to `url`. A request that needs a login raises `LoginNeeded`.

    Raises `TokenError` if there was a login and the keyring does not answer.
    """
    await in_worker(importlib.import_module, f"{__package__}.oauth_requests")
    from deskgate_capabilities.mounts.oauth_requests import BackgroundAuth

    stored = StoredLogin(locations, name, url)
    return BackgroundAuth(stored, await stored.key_if_signed_in(tokens))
