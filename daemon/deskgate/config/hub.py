"""Checks the [hub] table."""

import re
from contextlib import suppress
from urllib.parse import urlsplit

from msgspec.structs import replace

from deskgate.config.checks import absolute
from deskgate.config.model import Hub
from deskgate.config.problems import ConfigError
from deskgate.mdp import is_loopback

DEFAULT_LISTEN = "127.0.0.1:47372"

_ADDRESS = re.compile(r"(?:\[([\da-fA-F:.]+)\]|([\w.-]+)):(\d{1,5})", re.ASCII)
_DEFAULT_PORTS = {"http": 80, "https": 443}


def address_of(listen: str) -> tuple[str, int]:
    found = _ADDRESS.fullmatch(listen)
    if not found or not 0 < int(found[3]) < 2**16:
        raise ConfigError(f'write it as HOST:PORT, like "{DEFAULT_LISTEN}".', ("hub", "listen"))
    return found[1] or found[2], int(found[3])


def checked_hub(hub: Hub) -> Hub:
    if bool(hub.tls_cert) != bool(hub.tls_key):
        given = "tls_cert" if hub.tls_cert else "tls_key"
        raise ConfigError("TLS needs both tls_cert and tls_key.", ("hub", given))
    if hub.listen:
        address_of(hub.listen)
        if not (hub.tls_cert or is_loopback(f"http://{hub.listen}")):
            message = "beyond loopback the hub needs TLS. Add tls_cert and tls_key."
            raise ConfigError(message, ("hub", "listen"))
    return replace(
        hub,
        tls_cert=hub.tls_cert and absolute(hub.tls_cert, ("hub", "tls_cert")),
        tls_key=hub.tls_key and absolute(hub.tls_key, ("hub", "tls_key")),
        origins=tuple(map(_origin, hub.origins)),
    )


def _origin(written: str) -> str:
    """As a browser sends it."""
    with suppress(ValueError):
        url = urlsplit(written)
        if re.fullmatch(r"[\w+.-]+://[^/?#@*\s]+/?", written) and url.hostname:
            host = url.hostname.encode("idna").decode()
            host = f"[{host}]" if ":" in host else host
            port = "" if url.port in (None, _DEFAULT_PORTS.get(url.scheme)) else f":{url.port}"
            return f"{url.scheme}://{host}{port}"
    raise ConfigError(
        f'"{written}" is not an origin. Name each like "http://localhost:5173", with no path or *.',
        ("hub", "origins"),
    )
