"""Checks the history and the exposed folders."""

import os
import shlex
import shutil
import sqlite3
import time
from contextlib import closing
from pathlib import Path

from deskgate.config.model import Folder
from deskgate.errors import CallError
from deskgate.gate.endpoint import Context
from deskgate.history.database import HistoryError, check_version, history_file, is_damage
from deskgate.text import byte_size
from deskgate_capabilities.files.guard import Guard
from deskgate_capabilities.files.roots import Root
from deskgate_ui.doctor.finding import NEEDS_CONFIG, Finding
from deskgate_ui.doctor.instance import Instance

_LITTLE_ROOM_BYTES = 100 * 1024 * 1024
_SCAN_SECONDS = 3
_MAKE_WRITABLE = "Make it a folder that you own and can write to, on a disk with room."


def check_history(instance: Instance) -> list[Finding]:
    data, file = instance.locations.data, history_file(instance.locations.data)
    for folder in map(_nearest_existing, (data, instance.locations.run)):
        if not (folder.is_dir() and os.access(folder, os.W_OK | os.X_OK)):
            return [Finding("failure", f"Deskgate cannot keep files in {folder}", _MAKE_WRITABLE)]
    remedy = f"Free some disk space, or stop Deskgate and move {file} away."
    if instance.status:
        # The app knows best whether its writes work.
        for problem in instance.status["problems"]:
            if problem.startswith(file.name):
                return [Finding("failure", problem, remedy)]
    elif not os.path.lexists(file):
        return [Finding("ok", f"None yet. The first start creates {file}")]
    elif not os.access(file, os.R_OK | os.W_OK):
        detail = f"{file} cannot be written, so changes are refused."
        return [Finding("failure", detail, "Make yourself its owner, with write permission.")]
    elif fault := _fault_in(file):
        return [fault]
    if (free := shutil.disk_usage(data).free) < _LITTLE_ROOM_BYTES:
        detail = f"Its disk has {byte_size(free)} left. With none, changes are refused."
        return [Finding("warning", detail, "Free some disk space.")]
    return [Finding("ok", str(file))]


def check_folders(instance: Instance) -> list[Finding]:
    if not (config := instance.config):
        return [NEEDS_CONFIG]
    if not config.folders:
        return [Finding("warning", "None is exposed.", "Run `deskgate folder add PATH`.")]
    guard = Guard(instance.locations, Context(config, "cli"))
    return [
        _folder(guard, root, config.folders[root.name])._replace(name=root.name)
        for root in guard.roots
    ]


def _folder(guard: Guard, root: Root, folder: Folder) -> Finding:
    remove = f"remove it with `deskgate folder remove {shlex.quote(root.name)}`."
    if not root.is_online():
        detail = f"{folder.path} is missing, is not a folder, or does not answer."
        return Finding("failure", detail, f"Connect its drive, correct its path, or {remove}")
    if not os.access(folder.path, os.R_OK | os.X_OK):
        detail = f"You have no permission to read {folder.path}"
        return Finding("failure", detail, f"Change its permissions, or {remove}")
    try:
        guard.resolve(root.name)
    except CallError:
        detail = f"{folder.path} is hidden from agents, as secrets and Deskgate's own files are."
        return Finding("failure", detail, f"Expose another folder, and {remove}")
    if folder.write != "deny" and not os.access(folder.path, os.W_OK):
        detail = f"You have no permission to write to {folder.path}"
        return Finding("warning", detail, 'Change its permissions, or set write = "deny".')
    return Finding("ok", f"{folder.path} (read: {folder.read}, write: {folder.write})")


def _fault_in(file: Path) -> Finding | None:
    damaged = Finding(
        "warning",
        f"{file} is damaged.",
        "Move it away while Deskgate is stopped. The next start begins a new one.",
    )
    deadline = time.monotonic() + _SCAN_SECONDS
    try:
        # Even a read-only connection would create or replay the write-ahead log.
        with closing(sqlite3.connect(f"{file.as_uri()}?immutable=1", uri=True)) as connection:
            connection.set_progress_handler(lambda: time.monotonic() > deadline, 10_000)
            check_version(connection)
            if os.path.exists(f"{file}-wal"):  # left by a crash; the file is not whole without it
                return None
            verdict = connection.execute("PRAGMA quick_check(1)").fetchone()[0]
            return None if verdict == "ok" else damaged
    except HistoryError:
        remedy = f"Upgrade Deskgate, or move {file} away."
        return Finding("failure", "A newer Deskgate wrote it, so changes are refused.", remedy)
    except sqlite3.Error as error:
        if error.sqlite_errorcode == sqlite3.SQLITE_INTERRUPT:  # sound as far as there was time
            return None
        if is_damage(error):
            return damaged
        return Finding("failure", f"{file} cannot be read: {error}.", damaged.remedy)


def _nearest_existing(path: Path) -> Path:
    return next((each for each in (path, *path.parents) if os.path.lexists(each)), path)
