"""Turns a file's bytes into text and back, strictly."""

import codecs
from collections.abc import Iterator
from typing import NamedTuple

import webencodings

from deskgate.errors import CallError
from deskgate.text import visible

_MARKS = (codecs.BOM_UTF8, codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)
# The first is a placeholder. The second has states, so no window of it can be read by itself.
_UNUSABLE = ("replacement", "iso-2022-jp")
_EXCERPT_BYTES = 80
_PIECE = 128 * 1024


class TextEncoding(NamedTuple):
    name: str
    codec: codecs.CodecInfo
    mark: bytes  # the byte-order mark that the file starts with, if any
    stated: bool  # by the caller, who thereby says that it is text

    @property
    def newline(self) -> bytes:
        return self.codec.encode("\n")[0]

    def decode(
        self, content: bytes, label: str, *, final: bool = True, line: int = 1
    ) -> tuple[str, int]:
        """The text, and how many bytes it took. Unless `final`, a split character is left over.

        `line` is the number of the first line, or 0 if that is not known.
        """
        line = line if len(self.newline) == 1 else 0
        decoder = self.codec.incrementaldecoder("strict")
        try:
            text = decoder.decode(content, final)
        except UnicodeDecodeError as error:
            cause = f"is not valid {self.name} ({error.reason})"
            raise _undecodable(label, cause, content, error.start, line) from None
        # Also after a mark, because that of UTF-32 starts like that of UTF-16.
        if not self.stated and (at := text.find("\0")) >= 0:
            cause = "holds NUL bytes, as binary files, UTF-16 and UTF-32 do"
            raise _undecodable(label, cause, content, len(self.encode(text[:at])), line)
        return text, len(content) - len(decoder.getstate()[0])

    def encode(self, text: str) -> bytes:
        try:
            return self.codec.encode(text, "strict")[0]
        except UnicodeEncodeError as error:
            raise CallError(
                "encoding",
                f"The new text holds a character that {self.name} cannot store. Nothing was done.",
                excerpt=f"The character: {error.object[error.start]!a}",
            ) from None

    def file_of(self, text: str) -> Iterator[bytes]:
        """The mark and the text, in pieces: fresh memory for all of it costs more than encoding."""
        yield self.mark
        encoder = self.codec.incrementalencoder("strict")
        for at in range(0, len(text), _PIECE):
            yield encoder.encode(text[at : at + _PIECE], at + _PIECE >= len(text))


def encoding_of(start: bytes, label: str | None) -> TextEncoding:
    """For a file that begins with `start`: its byte-order mark wins, then `label`, then UTF-8."""
    asked = webencodings.lookup(label or "utf-8")
    if asked is None or asked.name in _UNUSABLE:
        raise CallError(
            "invalid",
            f'"{visible(label or "")}" is not a supported encoding. Use a name such as utf-8, '
            "utf-16le, cp1252, latin1, cp1251, shift_jis, gbk, big5 or euc-kr.",
        )
    mark = next((mark for mark in _MARKS if start.startswith(mark)), b"")
    _, encoding = webencodings.decode(mark, asked)
    return TextEncoding(encoding.name, encoding.codec_info, mark, bool(label))


def _undecodable(label: str, cause: str, content: bytes, at: int, first_line: int) -> CallError:
    start = max(content.rfind(b"\n", 0, at) + 1, at - _EXCERPT_BYTES)
    line = content[start:at] + content[at : at + _EXCERPT_BYTES].partition(b"\n")[0]
    number = first_line and first_line + content.count(b"\n", 0, at)
    return CallError(
        "encoding",
        f"{label} {cause}. Pass `encoding` (such as cp1252 or utf-16le) if it is text in another "
        "encoding, or read its bytes with `raw`.",
        excerpt=f"{f'Line {number}' if number else 'The line'}: {repr(line)[1:]}",
    )
