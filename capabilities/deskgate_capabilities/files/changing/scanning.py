"""Searches and compares long texts, several times as fast as the methods of `str` do."""

_BLOCK = 32 * 1024


def find(text: str, wanted: str, start: int = 0) -> int:
    import stringzilla

    # stringzilla counts positions in UTF-8.
    if text.isascii() and wanted.isascii():
        return int(stringzilla.find(text, wanted, start))
    return text.find(wanted, start)


def lines_before(text: str, end: int) -> int:
    import stringzilla

    if text.isascii():
        return int(stringzilla.count(text, "\n", 0, end))
    return text.count("\n", 0, end)


def shared_start(one: str, other: str) -> int:
    """How many characters the two have in common at the start."""
    size, step, most = 0, _BLOCK, min(len(one), len(other))
    while step:
        if size + step <= most and one[size : size + step] == other[size : size + step]:
            size += step
        else:
            step //= 2
    return size


def shared_end(one: str, other: str, most: int) -> int:
    size, step = 0, _BLOCK
    while step:
        if size + step <= most and other.endswith(
            one[len(one) - size - step : len(one) - size], 0, len(other) - size
        ):
            size += step
        else:
            step //= 2
    return size
