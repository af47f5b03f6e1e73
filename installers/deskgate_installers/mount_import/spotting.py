"""Tells where a setting has a secret, by the name it goes under or by its look."""

import re
from collections.abc import Iterator

from deskgate.config.mounts import VARIABLE
from deskgate.secret_patterns import SECRETS_BY_LOOK

Span = tuple[int, int]

_BLANK = "\0"  # stands for each character of a variable

_WORD = re.compile(r"[A-Z]+(?![a-z])|[A-Z]?[a-z]+")
_SECRET_WORD = re.compile(
    r".*(token|secret|password|passwd|apikey)|pass|pwd|pw|passphrase|keys?|credentials?|creds"
    r"|auth|authorization|bearer|cookies?|pat|signature|sig|dsn|jwt|session"
)
_SWITCHES = ("no", "use", "skip", "enable", "disable", "allow", "require", "max")
_PUBLIC_WORDS = (
    "file", "path", "dir", "url", "uri", "endpoint", "host", "port", "id", "ref", "name", "type",
    "mode", "method", "limit", "timeout", "header", "env", "var", "tenant", "project", "commit",
)  # fmt: skip
_NO_SECRET = re.compile(r"true|false|yes|no|on|off|none|[01]|oauth2?|", re.IGNORECASE)
_PATH = re.compile(rf"(~|\.\.?|[A-Za-z]:|/[A-Za-z][a-z]{{1,11}}|{_BLANK}+)[/\\]")
_SCHEME = re.compile(rf"\s*(?:(?:bearer|basic|token) +|[a-z-]+[ =](?={_BLANK}))?", re.IGNORECASE)

_NAMED = re.compile(
    r"""(?<![\w./@-])([\w.-]{1,64})["']?(?: ?=|:(?!//)) *["']?|(?<!\S)(--?[\w.-]{1,64}) +(?!-)"""
)
_NAMED_VALUE = re.compile(r"""(?:(?:bearer|basic|token) +)?([^\s"'&;#]*)""", re.IGNORECASE)
_URL_USER = re.compile(r"https?://([^\s/:@]{1,512}):?@")  # a config takes none, however short
# After @, # or sha256: comes a version, however random it looks.
_LONG_WORD = re.compile(r"(?<![\w+%@#-])(?<!sha256:)[A-Za-z0-9_+%-]{16,}(?:\.[\w-]{16,})*=*")
_CHANGE_OF_KIND = re.compile(r"(?=[a-z][A-Z]|[A-Za-z]\d|\d[A-Za-z])")


def secret_spans(text: str, name: str = "") -> list[Span]:
    """In order, and never within a ${VARIABLE}. `name` is the variable, header or option."""
    text = VARIABLE.sub(lambda found: _BLANK * len(found[0]), text)
    marks = bytearray(len(text))
    for start, end in _suspects(text, name):
        marks[start:end] = b"x" * (end - start)
    spans = (found.span() for found in re.finditer(b"x+", marks))
    return [piece for start, end in spans for piece in _literal_pieces(text, start, end)]


def literal_spans(text: str) -> list[Span]:
    """All of a value but its variables, and a leading word such as Bearer."""
    text = VARIABLE.sub(lambda found: _BLANK * len(found[0]), text)
    return list(_literal_pieces(text, _after_scheme(text), len(text)))


def _suspects(text: str, name: str) -> Iterator[Span]:
    if _names_a_secret(name) and _may_be_secret(text):
        yield _after_scheme(text), len(text)
    end = 0
    for found in _NAMED.finditer(text):
        if found.end() >= end and _names_a_secret(found[1] or found[2]):
            value = _NAMED_VALUE.match(text, found.end())
            assert value  # it matches the empty text too
            end = value.end()
            if _may_be_secret(value[1]):
                yield value.span(1)
    for pattern in (*SECRETS_BY_LOOK, _URL_USER):
        yield from (found.span(1) for found in pattern.finditer(text))
    option, _, value_text = text.partition("=") if text.startswith("-") else (name, "", text)
    is_public = "://" not in text and option.startswith("-") and _is_public(option)
    if not (is_public or _PATH.match(value_text)):
        yield from (found.span() for found in _LONG_WORD.finditer(text) if _is_random(found[0]))


def _names_a_secret(name: str) -> bool:
    words = _words(name)
    is_suspect = any(map(_SECRET_WORD.fullmatch, words))
    return is_suspect and words[0] not in _SWITCHES and not _is_public(name)


def _is_public(name: str) -> bool:
    return any(word in _PUBLIC_WORDS for word in _words(name)[-1:])


def _words(name: str) -> list[str]:
    return [word.lower() for word in _WORD.findall(name)]


def _may_be_secret(value: str) -> bool:
    return not (_NO_SECRET.fullmatch(value) or _PATH.match(value))


def _is_random(word: str) -> bool:
    if len(word) < 24 and not any(map(str.isdigit, word)):
        return False
    return len(_CHANGE_OF_KIND.findall(word)) >= max(4, len(word) / 6)


def _after_scheme(text: str) -> int:
    scheme = _SCHEME.match(text)
    return scheme.end() if scheme else 0


def _literal_pieces(text: str, start: int, end: int) -> Iterator[Span]:
    for found in re.compile(f"[^{_BLANK}]+").finditer(text, start, end):
        piece = found[0].strip()
        if piece.strip(":;,=/@&"):  # more than what joins two variables
            first = found.start() + found[0].index(piece)
            yield first, first + len(piece)
