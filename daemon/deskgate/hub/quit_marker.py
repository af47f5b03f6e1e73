"""Remembers that the person quit the app, so that no relay starts it behind their back."""

import os
from contextlib import suppress


def mark_quit(run_folder: str) -> None:
    os.close(os.open(_marker(run_folder), os.O_CREAT | os.O_WRONLY, 0o600))


def forget_quit(run_folder: str) -> None:
    with suppress(FileNotFoundError):
        os.unlink(_marker(run_folder))


def was_quit(run_folder: str) -> bool:
    return os.path.exists(_marker(run_folder))


def _marker(run_folder: str) -> str:
    return os.path.join(run_folder, "quit")
