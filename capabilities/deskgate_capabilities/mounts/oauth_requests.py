"""The SDK's OAuth client, over Deskgate's store. Slow to import."""

from collections.abc import AsyncGenerator
from contextlib import aclosing
from functools import partial

import httpx2
from mcp.client.oauth import (
    AuthorizationRequiredError,
    Challenge,
    FileOAuthStore,
    OAuthApp,
    OAuthError,
    OAuthSteps,
    UserAuth,
)

from deskgate.errors import DeskgateError
from deskgate.workers import in_worker
from deskgate_capabilities.mounts.http_clients import http_client
from deskgate_capabilities.mounts.oauth import LoginNeeded
from deskgate_capabilities.mounts.oauth_store import StoredLogin

_Flow = AsyncGenerator[httpx2.Request, httpx2.Response]


# The SDK's transports hand an `OAuthError` to the caller as it is. Any other closes them.
class _LoginNeeded(LoginNeeded, OAuthError):
    pass


class _CredentialsRefused(DeskgateError, OAuthError):
    pass


def user_auth(
    stored: StoredLogin, key: str, steps: OAuthSteps | None = None, port: int = 0
) -> UserAuth:
    """It has no authorization handler, so by itself it can open no browser."""
    app = OAuthApp(
        "Deskgate",
        store=FileOAuthStore(stored.folder, encryption_key=key),
        redirect_uri=f"http://127.0.0.1:{port}/{{issuer_hash}}/callback",
        steps=steps,
        http_client_factory=partial(http_client, stored.url, stored.trust),
    )
    return app.auth(stored.url, user_id="local")


class BackgroundAuth(httpx2.Auth):
    def __init__(self, stored: StoredLogin, key: str | None) -> None:
        self._stored = stored
        self._signed_in = user_auth(stored, key) if key else None
        url = httpx2.URL(stored.url)
        # httpx2 does this by itself only for a client that has no `auth`.
        self._basic = httpx2.BasicAuth(url.username, url.password) if url.userinfo else None

    async def async_auth_flow(self, request: httpx2.Request) -> _Flow:
        if self._basic:
            request = next(self._basic.auth_flow(request))
        if "authorization" in request.headers:  # the config's own, which a login does not replace
            if (yield request).status_code == 401:
                raise _CredentialsRefused(
                    "The server refused the credentials in the config. "
                    "Renew them, or remove them and sign in."
                )
        elif self._signed_in is None:
            if challenge := Challenge.from_response((yield request), self._stored.url):
                raise await self._login_needed(challenge)
        else:
            try:
                async with aclosing(self._signed_in.async_auth_flow(request)) as flow:
                    attempt = await anext(flow)
                    while True:
                        attempt = await flow.asend((yield attempt))
            except StopAsyncIteration:
                return
            except AuthorizationRequiredError as error:
                raise await self._login_needed(error.challenge) from None

    async def _login_needed(self, challenge: Challenge | None) -> LoginNeeded:
        name = self._stored.name
        if challenge and challenge.scopes:
            await in_worker(self._stored.note_wanted_scopes, " ".join(challenge.scopes))
        if challenge and challenge.insufficient_scope:
            return _LoginNeeded(name, "The server wants more permissions than you granted")
        return _LoginNeeded(name, "The login has ended") if self._signed_in else _LoginNeeded(name)
