import os
import stat
from pathlib import Path


def snapshot(*roots):
    """Every name below the roots, hidden ones too, with its mode and content."""
    found = {}
    for number, root in enumerate(roots):
        for folder, directories, names in os.walk(root):
            for path in (Path(folder, name) for name in directories + names):
                content = None
                if path.is_symlink():
                    content = os.readlink(path)
                elif path.is_file():
                    content = path.read_bytes()
                key = (number, str(path.relative_to(root)))
                found[key] = (stat.filemode(path.lstat().st_mode), content)
    return found
