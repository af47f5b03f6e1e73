"""Takes the secrets out of a mount, and leaves ${keyring:NAME} in their place."""

import re
from collections.abc import Iterable, Iterator

from msgspec.structs import replace

from deskgate.config.model import Mount
from deskgate.config.mounts import VARIABLE
from deskgate.text import free_name
from deskgate_installers.mount_import.reading import Unusable
from deskgate_installers.mount_import.spotting import literal_spans, secret_spans

_LONGEST_STEM = 28  # of a token name's 32 characters, with room for a number


class TokenNames:
    """Makes up names that say whose secret it is, and never one that is in use."""

    def __init__(self, taken: Iterable[str]) -> None:
        self._taken = {name.lower() for name in taken}  # Windows ignores the case

    def take(self, mount: str, purpose: str) -> str:
        owner, purpose = _slug(mount)[:14] or "mount", _slug(purpose)
        stem = f"{owner}.{purpose.removeprefix(owner + '-')}"[:_LONGEST_STEM].rstrip(".-")
        self._taken.add(name := free_name(stem, self._taken))
        return name


def without_secrets(name: str, mount: Mount, names: TokenNames) -> tuple[Mount, dict[str, str]]:
    """The mount to write, and the secrets by their new names. Raises `Unusable`."""
    _check_command_line(mount)
    tokens: dict[str, str] = {}  # by secret, so that one which is used twice is stored once

    def moved(text: str, key: str, whole: bool = True) -> str:
        text = _with_secret_defaults(text, key)
        spans = secret_spans(text, key)
        # A value that has one secret may have another that does not look it.
        for start, end in reversed(literal_spans(text) if spans and whole else spans):
            secret = text[start:end]
            if not secret.isprintable():
                raise Unusable(
                    f"The secret in {key} has a line break or invisible character, which the "
                    "keyring does not take. Retype it, or give it as a file or a ${VARIABLE}."
                )
            if secret not in tokens:
                tokens[secret] = names.take(name, key)
            text = f"{text[:start]}${{keyring:{tokens[secret]}}}{text[end:]}"
        return text

    mount = replace(
        mount,
        env={key: moved(value, key) for key, value in mount.env.items()},
        url=mount.url and moved(mount.url, "url", whole=False),
        headers={key: moved(value, key) for key, value in mount.headers.items()},
    )
    return mount, {token: secret for secret, token in tokens.items()}


def redacted(mount: Mount) -> Mount:
    """For showing one that was written by hand, with secrets in it."""

    def hidden(text: str, name: str) -> str:
        text = _with_secret_defaults(text, name)
        for start, end in reversed(secret_spans(text, name)):
            text = f"{text[:start]}***{text[end:]}"
        return text

    command, *args = (hidden(*each) for each in _command_line(mount))
    return replace(
        mount,
        command=command or None,
        args=tuple(args),
        env={key: hidden(value, key) for key, value in mount.env.items()},
        url=mount.url and hidden(mount.url, "url"),
        headers={key: hidden(value, key) for key, value in mount.headers.items()},
    )


def _command_line(mount: Mount) -> Iterator[tuple[str, str]]:
    """Each word, and the option or header whose value it may be."""
    words = ["", "", mount.command or "", *mount.args]
    for earlier, before, word in zip(words, words[1:], words[2:], strict=False):
        is_option = before.startswith("-") and "=" not in before
        is_header = earlier in ("--headers", "-H") and ":" not in before  # -H NAME VALUE
        yield word, before if (is_option or is_header) and not word.startswith("-") else ""


def _check_command_line(mount: Mount) -> None:
    for at, (word, name) in enumerate(_command_line(mount)):
        if secret_spans(_with_secret_defaults(word, name), name):
            place = f"Argument {at}" if at else "The command"
            raise Unusable(
                f"{place} looks like a secret, which other programs could read there. Give it to "
                "the server in its env instead. If it is no secret, write the mount in config.toml."
            )


def _with_secret_defaults(text: str, name: str) -> str:
    """`${KEY:-secret}` becomes the secret, since a default cannot stay in the config either."""
    filled = VARIABLE.sub(lambda found: found["default"] or found[0], text)
    found_in = [{each[a:b] for a, b in secret_spans(each, name)} for each in (text, filled)]
    return text if found_in[0] == found_in[1] else filled


def _slug(text: str) -> str:
    """In ASCII, since it may have to stand in a header."""
    return re.sub(r"[^a-z0-9]+", "-", text.lower()).strip("-")
