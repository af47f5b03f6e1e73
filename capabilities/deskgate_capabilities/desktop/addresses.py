"""Decides which web addresses may be opened, and spells them so that they have one reading."""

import re
from typing import NamedTuple
from urllib.parse import quote

from deskgate.errors import CallError

_HOST = re.compile(r"[a-z0-9_][a-z0-9_.-]{0,253}|\[[0-9a-f:.]+\]")
# What is left out here (quotes, spaces, backticks) could split an opener's command line.
_KEPT = "%/?#[]@!$&()*+,;=:"


class Address(NamedTuple):
    url: str  # printable ASCII
    site: str  # host and port, which unlike the rest holds no credentials


def web_address(text: str) -> Address:
    import httpx2

    # Browsers read a backslash as a slash, and other parsers do not.
    if not text.isprintable() or "\\" in text:
        raise _invalid("It holds a backslash or an invisible character; percent-encode those.")
    try:
        url = httpx2.URL(text)
        site = url.netloc.decode("ascii").lower()
        host = url.raw_host.decode("ascii").lower()
    except (httpx2.InvalidURL, ValueError):
        raise _invalid("It is not well formed.") from None
    if url.scheme not in ("http", "https"):
        raise _invalid("It must start with http:// or https://. For a document, give path.")
    if url.userinfo:
        raise _invalid("It holds a user name, which can disguise the site. Leave that out.")
    if not _HOST.fullmatch(f"[{host}]" if ":" in host else host):
        raise _invalid("It names no valid host.")
    if not 0 <= (url.port or 0) <= 65535:
        raise _invalid("It names no valid port.")
    _, hash_sign, fragment = text.partition("#")
    rest = quote(url.raw_path, _KEPT) + hash_sign + quote(fragment, _KEPT)
    return Address(f"{url.scheme}://{site}{rest}", site)


def _invalid(cause: str) -> CallError:
    return CallError("invalid", f"The url cannot be opened. {cause}")
