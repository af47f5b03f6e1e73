"""How file names are compared and shown."""

import functools
import os
import re
import unicodedata

_SURROGATE = re.compile("[\ud800-\udfff]")
_SHOWN_SURROGATE = re.compile("\ufffd(D[89A-F][0-9A-F]{2})")


def caseless(text: str) -> str:
    if text.isascii():
        return text.lower()
    # HFS+ ignores format characters, such as the zero-width joiner, in names.
    drawn = "".join(each for each in text if unicodedata.category(each) != "Cf")
    return unicodedata.normalize("NFC", unicodedata.normalize("NFD", drawn).upper().casefold())


def folded(name: str) -> str:
    """One spelling for all the names that some file system takes to be the same."""
    return caseless(name).rstrip(". ")


@functools.lru_cache(maxsize=256)  # every call asks about the same few
def folded_path(path: str) -> str:
    return os.sep.join(map(folded, path.split(os.sep)))


def is_within(path: str, root: str) -> bool:
    return path == root or path.startswith(root if root.endswith(os.sep) else root + os.sep)


def shown(path: str) -> str:
    """`path` as valid Unicode, which JSON needs. `unshown` turns it back."""
    if path.isascii():
        return path
    return _SURROGATE.sub(lambda match: f"\ufffd{ord(match[0]):04X}", path)


def unshown(path: str) -> str:
    return _SHOWN_SURROGATE.sub(lambda match: chr(int(match[1], 16)), path)
