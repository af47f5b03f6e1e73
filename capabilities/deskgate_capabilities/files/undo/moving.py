"""Moves an entry, also to another drive, so that a crash leaves it whole at one of the two ends."""

import errno
import hashlib
import os

from deskgate_capabilities.files import system
from deskgate_capabilities.files.names import folded
from deskgate_capabilities.files.opening import parent_of, status_of
from deskgate_capabilities.files.sensitive import SCRATCH_PREFIX
from deskgate_capabilities.files.undo.trees import copy_tree, remove_tree


def scratch_beside(path: str, *purpose: str) -> str:
    """A hidden name in the same directory, which recovery can work out again."""
    tag = hashlib.sha256(os.fsencode("\0".join((path, *purpose)))).hexdigest()[:16]
    return os.path.join(os.path.dirname(path), SCRATCH_PREFIX + tag)


def move(source: str, to: str, change_id: str) -> None:
    """Never replaces anything. After a failure, `settle` tidies up."""
    try:
        _rename(source, to)
    except OSError as error:
        if error.errno != errno.EXDEV:
            raise
        arriving, leaving = _scratches(source, to, change_id)
        copy_tree(source, arriving)
        with parent_of(arriving) as (directory, _):
            directory.sync()
        _rename(source, leaving)
        _rename(arriving, to)
        remove_tree(leaving)


def settle(source: str, to: str, change_id: str) -> bool:
    """Clears away what an interrupted move left. Returns whether the move took place."""
    arriving, leaving = _scratches(source, to, change_id)
    if status_of(arriving):
        if status_of(leaving):
            _rename(leaving, source)
        remove_tree(arriving)
        return False
    if status_of(leaving):
        remove_tree(leaving)
        return True
    return not status_of(source) and bool(status_of(to))


def is_respelling(source: str, to: str) -> bool:
    """Whether `to` is `source` itself, on a file system that ignores letter case."""
    if source == to or os.path.dirname(source) != os.path.dirname(to) or not status_of(to):
        return False
    with parent_of(to) as (directory, name):
        same = folded(name) == folded(os.path.basename(source))
        return same and not directory.entries().keys() >= {name, os.path.basename(source)}


def _scratches(source: str, to: str, change_id: str) -> tuple[str, str]:
    return scratch_beside(to, change_id, "arriving"), scratch_beside(source, change_id, "leaving")


def _rename(source: str, to: str) -> None:
    with parent_of(source) as (origin, name), parent_of(to) as (target, new_name):
        old, new = origin.at(name), target.at(new_name)
        if folded(name) == folded(new_name) and is_respelling(source, to):
            os.rename(old, new, src_dir_fd=origin.descriptor, dst_dir_fd=target.descriptor)
        else:
            system.rename_to_vacant(old, origin.descriptor, new, target.descriptor)
        target.sync()
        if origin.path != target.path:
            origin.sync()
