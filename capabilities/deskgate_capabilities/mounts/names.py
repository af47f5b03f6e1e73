"""What mounts and their tools are called: in paths, in file names, and to the person."""

import hashlib
import re
from collections import Counter
from collections.abc import Iterable

from deskgate.config.model import Mount
from deskgate_capabilities.processes.masking import masked, masked_command

_LONGEST = 64
_PLAIN = re.compile(rf"[A-Za-z0-9][A-Za-z0-9_-]{{0,{_LONGEST - 1}}}")
_WORD_START = re.compile(r"(?<=[a-z0-9])(?=[A-Z])")


def segments(names: Iterable[str], *, split_words: bool = True) -> dict[str, str]:
    """A different segment for each name, whatever their order.

    A name that is a segment stays, and one that differs only by its capitals loses them. Any
    other, and one whose plain form is contested, ends in a hash of the name.
    """
    plain = {name: _plain(name, split_words) for name in names}
    claims = Counter(each for name, each in plain.items() if _PLAIN.fullmatch(name))
    chosen = {
        name: each
        for name, each in plain.items()
        if _PLAIN.fullmatch(name) and (name == each or claims[each] == 1)
    }
    taken = set(chosen.values())
    for name in sorted(plain.keys() - chosen.keys()):
        longer = (_hashed(plain[name], name, length) for length in range(6, 65))
        chosen[name] = next(each for each in longer if each not in taken)
        taken.add(chosen[name])
    return chosen


def file_name(name: str) -> str:
    """One that no other name has, even where file names ignore case."""
    return _hashed(_plain(name, split_words=False), name, 8)


def target_of(mount: Mount) -> str:
    """Its URL or command line, without what looks like a secret."""
    return masked(mount.url or "") or masked_command([mount.command or "", *mount.args])


def _hashed(plain: str, name: str, length: int) -> str:
    return f"{plain[:32]}-{hashlib.sha256(name.encode()).hexdigest()[:length]}".lstrip("-")


def _plain(name: str, split_words: bool) -> str:
    words = _WORD_START.sub("-", name) if split_words else name
    if _PLAIN.fullmatch(name):
        return words.lower()
    return re.sub(r"[^a-z0-9]+", "-", words.lower()).strip("-")
