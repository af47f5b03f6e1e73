"""Finds lines in a file of any size without decoding it."""

import io

from deskgate_capabilities.files.encoding import TextEncoding
from deskgate_capabilities.files.opening import CHUNK_BYTES

Source = io.FileIO | io.BytesIO

_FIRST_TAIL_BYTES = 4096  # most tails are short
_ZERO_OR_FULL = bytes([0] + [255] * 255)


def skip_lines(file: Source, encoding: TextEncoding, count: int, size: int) -> tuple[int, int]:
    """Where the line after the first `count` starts, and how many lines lie before that."""
    import stringzilla  # counts four times as fast as bytes.count

    width, position, passed = len(encoding.newline), len(encoding.mark), 0
    units = b"\n"
    file.seek(position)
    while passed < count and position < size and (chunk := file.read(CHUNK_BYTES)):
        units = newline_units(chunk, encoding)
        here = stringzilla.count(units, b"\n")
        if passed + here >= count:
            return position + end_of_lines(units, count - passed) * width, count
        position, passed = position + len(chunk), passed + here
    return min(position, size), passed + (not units.endswith(b"\n"))


def start_of_tail(file: Source, encoding: TextEncoding, count: int, size: int) -> int:
    """Where the last `count` lines start."""
    width, first = len(encoding.newline), len(encoding.mark)
    # A newline at the very end closes the last line rather than opening one.
    end = size - size % width - width
    step = _FIRST_TAIL_BYTES
    while end > first:
        start, step = max(first, end - step), min(4 * step, CHUNK_BYTES)
        file.seek(start)
        units = newline_units(file.read(end - start), encoding)
        if (here := units.count(b"\n")) >= count:
            return start + (len(units.rsplit(b"\n", count)[0]) + 1) * width
        end, count = start, count - here
    return first


def end_of_lines(units: bytes, count: int) -> int:
    """Just past newline number `count`, which must be there."""
    return len(units) - len(units.split(b"\n", count)[-1])


def newline_units(chunk: bytes, encoding: TextEncoding) -> bytes:
    """One byte for each code unit, which is a newline exactly where the unit is."""
    if len(encoding.newline) == 1:
        return chunk
    # In UTF-16 the byte 0A is also half of other characters, so a high byte must mask it.
    count, low_at = len(chunk) // 2, encoding.newline.index(b"\n")
    low, high = chunk[low_at::2][:count], chunk[1 - low_at :: 2][:count]
    return (int.from_bytes(low) | int.from_bytes(high.translate(_ZERO_OR_FULL))).to_bytes(count)
