"""Hides the secrets that command lines tend to carry."""

import bisect
import re
import shlex
from collections.abc import Sequence

from deskgate.secret_patterns import SECRETS_BY_LOOK

MASK = "***"

_SECRET = (
    r"(?:pass(?:word|wd|phrase)?|pwd|secret|token|credentials?|cookie|auth(?:orization)?"
    r"|(?:api|access|private|secret|account|license|auth|[_.-])key|signature|\bsig|\bkey)"
)
_VALUE = r"""(?:"[^"]*"?|'[^']*'?|[^\s"']+)"""
_SECRET_OPTION = re.compile(rf"-(?![\w.-]*no-)[\w.-]*{_SECRET}", re.IGNORECASE)
_SECRET_ASSIGNMENT = re.compile(rf"([\w.-]*{_SECRET}(?:[_.-]\w+)?=).+", re.IGNORECASE | re.DOTALL)
# In each, the first group stays and the rest of the match is the secret.
_WITHIN_TEXT = [
    re.compile(pattern, re.IGNORECASE)
    for pattern in (
        r"((?:authorization|cookie): *)[^\"'\n]+",
        rf"({_SECRET}(?:[_.-]\w{{1,20}})?(?:=|[\"']?: +|[\"']:))(?!\*\*\*){_VALUE}",
        rf"((?<!\S)--?(?!-?no-)[\w.-]{{0,40}}{_SECRET} +)(?!-){_VALUE}",
        r"((?<!\S)(?:-u|--user|--proxy-user)[ =]?[\"']?[^\s:]{1,100}:)(?!\d+(?!\S))[^\s\"']+",
    )
]
# Short options mean a password only to certain programs.
_PASSWORD_OPTIONS = {
    "mysql": "-p", "mysqldump": "-p", "mysqladmin": "-p", "mariadb": "-p", "mongosh": "-p",
    "sshpass": "-p", "7z": "-p", "login": "-p", "redis-cli": "-a", "zip": "-P", "unzip": "-P",
}  # fmt: skip
_SHORT_PASSWORD = [
    re.compile(rf"((?<![\w-]){program}(?:\.exe)? (?:[^\n;|&]{{0,300}}? )??{option} ?){_VALUE}")
    for program, option in _PASSWORD_OPTIONS.items()
]


def masked(text: str) -> str:
    """A shell line, or any other text, with what looks like a secret replaced."""
    for pattern in SECRETS_BY_LOOK:
        text = pattern.sub(lambda found: found[0].removesuffix(found[1]) + MASK, text)
    for pattern in (*_WITHIN_TEXT, *_SHORT_PASSWORD):
        text = pattern.sub(rf"\1{MASK}", text)
    return text


def masked_command(argv: Sequence[str]) -> str:
    words = []
    for before, word in zip(("", *argv), argv, strict=False):
        if len(before) < 100 and _SECRET_OPTION.fullmatch(before) and not word.startswith("-"):
            words.append(MASK)
        elif assignment := _SECRET_ASSIGNMENT.match(word[:200]):
            words.append(assignment[1] + MASK)
        else:
            words.append(shlex.quote(masked(word)) if not word or " " in word else word)
    return masked(" ".join(words))


def up_to_a_secret(argv: tuple[str, ...]) -> tuple[str, ...]:
    """The program, and its arguments before the first that is masked."""
    lengths = range(2, len(argv) + 1)
    clean = bisect.bisect(lengths, False, key=lambda n: MASK in masked_command(argv[:n]))
    return argv[: clean + 1]
