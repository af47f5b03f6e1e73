"""Asks Qt for the tray in a process of its own, since Qt aborts when it cannot start."""

import os
import subprocess
import sys
from argparse import Namespace
from typing import NoReturn

from deskgate.text import shortened

TRAY, NO_TRAY = "tray", "no tray"


def ask(seconds: float) -> str:
    """`TRAY`, `NO_TRAY`, or why Qt did not start. Raises `TimeoutExpired`."""
    done = subprocess.run(
        [sys.executable, "-P", "-m", "deskgate_ui", "doctor", "--probe-tray"],
        stdin=subprocess.DEVNULL,
        capture_output=True,
        encoding="utf-8",
        errors="replace",
        timeout=seconds,
    )
    lines = done.stdout.strip().splitlines() or [f"Qt ended with status {done.returncode}."]
    return shortened(lines[-1], 400)


def answer(_: Namespace) -> NoReturn:
    try:
        from PySide6.QtCore import QtMsgType, qInstallMessageHandler
        from PySide6.QtWidgets import QApplication, QSystemTrayIcon
    except ImportError as error:
        _end_with(str(error))
    complaints: list[str] = []

    def note(kind: QtMsgType, _context: object, text: str) -> None:
        if kind != QtMsgType.QtDebugMsg:
            complaints.append(text)
        if kind == QtMsgType.QtFatalMsg:  # before the abort, which would leave a core dump
            _end_with(complaints[0])

    qInstallMessageHandler(note)
    _application = QApplication(["deskgate"])
    _end_with(TRAY if QSystemTrayIcon.isSystemTrayAvailable() else NO_TRAY)


def _end_with(text: str) -> NoReturn:
    print(" ".join(text.split()), flush=True)
    os._exit(0)
