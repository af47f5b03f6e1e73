"""Who may come in: the checks of Host, Origin and token, and the cookie that stands for a token."""

import hmac
import ipaddress
import re
import secrets
import time
from collections.abc import Callable, Collection, Mapping
from contextlib import suppress

import msgspec
from starlette.requests import HTTPConnection

from deskgate.hub.access import HubToken, HubTokens
from deskgate.hub.port.refusals import Refusal, no_token
from deskgate.hub.port.tls import Tls
from deskgate.hub.port.wires import Wire
from deskgate.mdp import is_loopback

COOKIE = "mdp_auth"
COOKIE_SECONDS = 3600

_HOST = re.compile(r"(?:\[([\da-f:.]+)\]|([\w.-]+))(?::\d{1,5})?", re.ASCII)
_COOKIE = re.compile(r"([\da-f]{8})\.(\d{1,12})\.([\da-f]{64})", re.ASCII)


class _Auth(msgspec.Struct):
    token: str | None = None
    headers: dict[str, str] = {}


class _Carrier(msgspec.Struct):
    """Reads no more of a stranger's message than it must."""

    auth: _Auth | None = None


class Admission:
    def __init__(self, tokens: HubTokens, host: str, origins: Callable[[], Collection[str]]):
        self.tls: Tls | None = None
        self._tokens = tokens
        self._host = host.lower()
        self._origins = origins
        self._cookie_key = secrets.token_bytes(32)

    def check_host(self, request: HTTPConnection) -> None:
        """A page can reach us under a name of its own, by pointing that name at this machine."""
        found = _HOST.fullmatch(request.headers.get("host", "").lower())
        if not found or not self._goes_by(found[1] or found[2], Wire.of(request.scope)):
            raise Refusal(403, "The Host header is not this hub's. Use the address it listens on.")

    def page_of(self, request: HTTPConnection) -> str | None:
        """The origin of the page that makes the request, which must be a welcome one."""
        origin = request.headers.get("origin")
        # Some libraries name the server itself. No page can: the hub serves none.
        if origin in (None, f"{'https' if self.tls else 'http'}://{request.headers['host']}"):
            return None
        if not self.welcomes(origin):
            raise Refusal(403, "Pages of this origin are not allowed. Add it to [hub] origins.")
        return origin

    def welcomes(self, origin: str | None) -> bool:
        return origin is None or origin in self._origins()

    def token_of(self, request: HTTPConnection) -> HubToken | None:
        """None if it shows none. A wrong one is refused."""
        if token := self.stated_token(request):
            return token
        # A stale cookie counts as none: a browser sends it unasked.
        return self._behind_cookie(request)

    def stated_token(self, request: HTTPConnection) -> HubToken | None:
        stated = _in_headers(request.headers) or request.query_params.get("token")
        if not stated:
            return None
        if token := self._tokens.find(stated):
            return token
        raise no_token()

    def token_in(self, message: str | bytes) -> HubToken | None:
        """The valid token in the `auth` of a JSON object."""
        with suppress(ValueError, RecursionError):
            if auth := msgspec.json.decode(message, type=_Carrier).auth:
                headers = {name.lower(): value for name, value in auth.headers.items()}
                return self._tokens.find(auth.token or _in_headers(headers))
        return None

    def caller_of(self, request: HTTPConnection) -> HubToken:
        """The token of a request that makes calls. Revoking it cuts the request off."""
        if not (token := self.token_of(request)):
            raise no_token()
        if not token.may_call:
            raise Refusal(
                403, "This token may only offer. Make one with `deskgate token create NAME --call`."
            )
        # Browsers send the cookie to every other port of this host too, whoever listens there.
        if "origin" in request.headers and not self.stated_token(request):
            raise Refusal(403, "A page's cookie may only offer. Send the token as Authorization.")
        wire = Wire.of(request.scope)
        wire.token, wire.origin = token, self.page_of(request)
        wire.admit()
        return token

    def cookie_for(self, token: HubToken, request: HTTPConnection) -> str:
        """Not the token, but a pass that expires and works for this request's origin alone."""
        expiry = str(int(time.time()) + COOKIE_SECONDS)
        return f"{token.digest[:8]}.{expiry}.{self._seal(token, expiry, request)}"

    def _behind_cookie(self, request: HTTPConnection) -> HubToken | None:
        found = _COOKIE.fullmatch(request.cookies.get(COOKIE, ""))
        if found and int(found[2]) > time.time():
            for token in self._tokens.in_force:
                if hmac.compare_digest(token.digest[:8], found[1]) and hmac.compare_digest(
                    self._seal(token, found[2], request), found[3]
                ):
                    return token
        return None

    def _seal(self, token: HubToken, expiry: str, request: HTTPConnection) -> str:
        sealed = msgspec.json.encode([token.digest, expiry, request.headers.get("origin")])
        return hmac.digest(self._cookie_key, sealed, "sha256").hex()

    def _goes_by(self, host: str, wire: Wire) -> bool:
        if host == self._host or is_loopback(f"//[{host}]" if ":" in host else f"//{host}"):
            return True
        if not self.tls:
            return False
        with suppress(ValueError):
            return bool(ipaddress.ip_address(host))
        asked = self.tls.name_asked_by(wire.transport.get_extra_info("ssl_object"))
        return host.removesuffix(".") == asked


def is_credential(header: str) -> bool:
    return header in ("authorization", "cookie") or header.startswith("x-mdp-auth-")


def _in_headers(headers: Mapping[str, str]) -> str:
    stated = headers.get("authorization") or headers.get("x-mdp-auth-token") or ""
    return stated.strip().rpartition(" ")[2]  # with any scheme or none
