"""Waiting on the GUI thread."""

import time

from PySide6.QtCore import QEvent, QEventLoop, QObject, QTimer


def spin_until(condition):
    loop, timer = QEventLoop(), QTimer(interval=50)
    timer.timeout.connect(lambda: condition() and loop.quit())
    timer.start()
    loop.exec()


def outcome(future):
    """Wakes the GUI thread only at the end."""
    loop = QEventLoop()
    future.add_done_callback(lambda _: QTimer.singleShot(0, loop, loop.quit))
    loop.exec()
    return future.result()


class Paints(QObject):
    """When a widget's paints were over, and so sent to the screen."""

    def __init__(self, widget):
        super().__init__(widget)
        self.times = []
        widget.installEventFilter(self)

    def eventFilter(self, _, event):
        if event.type() == QEvent.Type.Paint:
            QTimer.singleShot(0, lambda: self.times.append(time.time()))
        return False

    def first_after(self, moment):
        spin_until(lambda: self.times and self.times[-1] > moment)
        return next(each for each in self.times if each > moment)
