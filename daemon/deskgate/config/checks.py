"""Checks that several tables of the config share."""

import os
import re

from deskgate.config.problems import ConfigError, Key

_NAME = re.compile(r"[^\s/\\:~.](?:[^/\\:]*[^\s/\\:])?")


def absolute(path: str, key: Key) -> str:
    # In double quotes "C:\temp" is valid TOML, and holds a tab.
    if any(character < " " for character in path):
        raise ConfigError("it holds a control character. Put the path in single quotes.", key)
    path = os.path.expanduser(path)
    if not os.path.isabs(path):
        raise ConfigError(f'"{path}" is not an absolute path. Start it at the root or with ~.', key)
    return os.path.normpath(path)


def check_name(key: Key) -> None:
    name = str(key[-1])
    if not (_NAME.fullmatch(name) and name.isprintable()):
        raise ConfigError("choose a name without / \\ or : that does not start with . or ~", key)
