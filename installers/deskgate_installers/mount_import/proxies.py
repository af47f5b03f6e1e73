"""Unwraps mcp-remote, by which hosts that speak only stdio reach a remote server.

As a mount it would open a browser unasked, and keep its tokens in plain files.
"""

import re

from deskgate.config.model import Mount

_PACKAGE = re.compile(r"mcp-remote(@[\w.-]+)?")
_LAUNCHER = re.compile(r"(.*[/\\])?(npx|bunx|pnpx|cmd)(\.cmd|\.exe)?|/c|-y|--yes", re.IGNORECASE)


def without_proxy(mount: Mount) -> Mount:
    """The same mount if it is anything else, or has an option that would be lost."""
    words = [mount.command or "", *mount.args]
    while words and _LAUNCHER.fullmatch(words[0]):
        del words[0]
    if len(words) < 2 or not _PACKAGE.fullmatch(words[0]) or len(words) % 2:
        return mount
    used = set()

    def filled(text: str) -> str:
        """mcp-remote takes a ${VARIABLE} from the env that the host gives it."""
        used.update(re.findall(r"\$\{(\w+)\}", text))
        return re.sub(r"\$\{(\w+)\}", lambda found: mount.env.get(found[1], found[0]), text)

    url, headers = filled(words[1]), {}
    is_sse = url.partition("?")[0].rstrip("/").endswith("/sse")
    for option, value in zip(words[2::2], words[3::2], strict=True):
        if option == "--header" and ":" in value:
            name, _, text = value.partition(":")
            headers[name.strip()] = filled(text.strip())
        elif option == "--transport":
            is_sse = value.startswith("sse")
        else:
            return mount
    if mount.env.keys() - used - {"PATH"} or not url.startswith(("https://", "http://")):
        return mount
    return Mount(url=url, type="sse" if is_sse else "http", headers=headers)
