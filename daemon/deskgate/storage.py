"""Saves Deskgate's own small files."""

import os
import tempfile
from pathlib import Path


def save(path: Path, content: bytes) -> None:
    """Replace the file in one step, readable by its owner only. A link to it stays a link."""
    target = path.resolve()
    descriptor, temporary = tempfile.mkstemp(dir=target.parent, prefix=f".{target.name}.")
    try:
        with open(descriptor, "wb") as file:
            file.write(content)
            file.flush()
            os.fsync(descriptor)
        os.replace(temporary, target)
    except BaseException:
        os.unlink(temporary)
        raise
