"""The SDK's authorization code flow, with its failures in Deskgate's words. Slow to import."""

import re
from collections.abc import Callable, Sequence
from contextlib import suppress

from mcp.client.oauth import (
    Challenge,
    Discovery,
    OAuthError,
    OAuthSteps,
    OAuthUnavailableError,
    PreRegistrationRequiredError,
    RegisteredClient,
    StepContext,
    authorize_in_browser,
)

from deskgate import workers
from deskgate.errors import DeskgateError
from deskgate.text import shortened, visible
from deskgate_capabilities.mounts.login import LoginFailed, OwnClient
from deskgate_capabilities.mounts.oauth import login_command
from deskgate_capabilities.mounts.oauth_requests import user_auth
from deskgate_capabilities.mounts.oauth_store import StoredLogin
from deskgate_capabilities.mounts.remote import network_failure

_EXPLANATIONS = {
    "access_denied": "Access was declined in the browser. Sign in again to grant it.",
    "expired": "The browser did not come back in time. Sign in again.",
    "port_unavailable": "That port is in use. Choose another.",
}


class _Steps(OAuthSteps):
    """A client given here, unlike one in the SDK's settings, is stored along with the tokens."""

    def __init__(self, own: OwnClient | None) -> None:
        self._own = own

    async def get_client(
        self, ctx: StepContext, discovery: Discovery, scopes: Sequence[str], /
    ) -> RegisteredClient:
        issuer = discovery.authorization_server.issuer
        if own := self._own:
            return RegisteredClient(issuer=issuer, client_id=own.id, client_secret=own.secret)
        earlier = ctx.tokens.client if ctx.tokens else None
        if earlier and (earlier.kind, earlier.issuer) == ("pre_registered", issuer):
            return earlier
        return await super().get_client(ctx, discovery, scopes)


async def authorize(
    stored: StoredLogin,
    key: str,
    open_browser: Callable[[str], object],
    client: OwnClient | None,
    port: int,
    seconds: float,
) -> None:
    challenge = None
    if scopes := await workers.in_worker(stored.take_wanted_scopes):
        # As a step up, so that the scopes granted before are asked for again.
        wanted = {"error": "insufficient_scope", "scope": scopes}
        challenge = Challenge(server_url=stored.url, params=wanted)
    try:
        await authorize_in_browser(
            user_auth(stored, key, _Steps(client), port),
            challenge,
            open_url=lambda address: workers.call(open_browser, address),
            timeout=seconds,
        )
    except OAuthError as error:
        if isinstance(error.__cause__, DeskgateError):  # from `open_browser`, or the HTTP client
            raise LoginFailed(str(error.__cause__)) from None
        raise LoginFailed(visible(_explained(error, stored.name))) from None


async def revoke(stored: StoredLogin, key: str) -> None:
    with suppress(OAuthError):
        await user_auth(stored, key).delete_tokens(revoke=True)


def _explained(error: OAuthError, name: str) -> str:
    if isinstance(error, PreRegistrationRequiredError):
        port = re.findall(r":(\d+)/", error.redirect_uri)[0]
        return (
            f"{shortened(error.issuer)} does not let programs register themselves. Register an "
            f"app there with the redirect URI {error.redirect_uri} and run "
            f"`{login_command(name)} --client-id ID --port {port}`, or give the mount a token in "
            "a header."
        )
    if lost := network_failure(error):
        return str(lost)
    if error.reason in _EXPLANATIONS:
        return _EXPLANATIONS[error.reason]
    cause = str(error).partition(". ")[0]  # the rest is advice for programmers
    if error.description:
        cause += f" ({shortened(error.description)})"
    if isinstance(error, OAuthUnavailableError):
        return f"{cause}. Check the mount's url and the network, and try again."
    return f"{cause}. Check the mount's url; if the server has no OAuth, give it a token instead."
