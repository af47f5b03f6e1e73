"""Recognises Deskgate among a host's servers. Mounted, it would call itself."""

import os
import re
from pathlib import PureWindowsPath

from deskgate.config.model import Config, Mount

# As a program or module, also within a shell line. Not as a folder or a part of another name.
_RELAY = re.compile(
    r"""(?<![\w.-])(?:deskgate-mcp(?:\.exe)?|deskgate[./\\]hub[./\\]relay(?:\.py)?)(?![\w./\\-])""",
    re.IGNORECASE,
)


def is_deskgate(mount: Mount, config: Config) -> bool:
    if mount.url:
        return _is_own_hub(mount.url, config)
    program = os.path.realpath(os.path.expanduser(mount.command or ""))  # it may be a link
    if PureWindowsPath(mount.command or "").stem.lower() == "deskgate":
        return True
    words = [program, mount.command or "", *(w for w in mount.args if not os.path.isdir(w))]
    return any(map(_RELAY.search, words))


def _is_own_hub(url: str, config: Config) -> bool:
    host, _, port = (config.hub.listen or "").rpartition(":")
    hosts = "|".join(map(re.escape, (host, "localhost", "127.0.0.1", "[::1]")))
    return bool(port and re.match(rf"https?://({hosts}):{re.escape(port)}(/|$)", url, re.I))
