"""What the window's pages are made of."""

import itertools
from collections.abc import Callable, Hashable, Iterable
from typing import Generic, TypeVar

from PySide6.QtCore import Qt, QTimer
from PySide6.QtGui import QHideEvent, QKeyEvent, QMouseEvent, QShowEvent
from PySide6.QtWidgets import QDialog, QLayout, QWidget

from deskgate.config.model import DECISIONS, Decision
from deskgate_ui.bridge import Bridge
from deskgate_ui.widgets.basics import STRETCH, Choice, Label, Tick, column, heading, row
from deskgate_ui.widgets.words import level_name

K = TypeVar("K", bound=Hashable)
W = TypeVar("W", bound=QWidget)

LOOK_AGAIN_MS = 2000
MOST_ROWS = 60  # cards are slow to lay out
FEWEST_TO_FILTER = 8
_OPENING_KEYS = (Qt.Key.Key_Space, Qt.Key.Key_F4, Qt.Key.Key_Up, Qt.Key.Key_Down)


class Page(QWidget):
    """Keeps itself fresh while it can be seen, and does nothing while it cannot."""

    def __init__(self, bridge: Bridge) -> None:
        super().__init__()
        self._bridge = bridge
        self._is_shown = False
        self._again = QTimer(self, singleShot=True, interval=LOOK_AGAIN_MS)
        self._again.timeout.connect(self._refresh_if_shown)
        bridge.status_changed.connect(self._refresh_if_shown)

    def refresh(self) -> None:
        raise NotImplementedError

    def look_again_soon(self) -> None:
        """For what changes without news, such as a drive that is plugged in."""
        if self._is_shown:
            self._again.start()

    def showEvent(self, _: QShowEvent) -> None:
        self._is_shown = True
        self.refresh()

    def hideEvent(self, _: QHideEvent) -> None:
        self._is_shown = False  # also when minimized, which `isVisible` would not tell
        self._again.stop()

    def _refresh_if_shown(self) -> None:
        if self._is_shown:
            self.refresh()


class LaterPage(QWidget, Generic[W]):
    """Stands in for a page that many people never open, so that it costs them nothing."""

    def __init__(self, make: Callable[[], W]) -> None:
        super().__init__()
        self._make = make
        self.page: W | None = None

    def showEvent(self, _: QShowEvent) -> None:
        if self.page is None:
            self.page = self._make()
            self.setLayout(column(self.page))


class Rows(QWidget, Generic[K, W]):
    """One widget for each key. It stays while its key does, and so keeps focus and clicks."""

    def __init__(self, make: Callable[[K], W], spacing: int = 8) -> None:
        super().__init__()
        self.by_key: dict[K, W] = {}
        self._make = make
        self._layout = column(spacing=spacing)
        self.setLayout(self._layout)
        self.hide()

    def show_keys(self, keys: Iterable[K]) -> None:
        wanted = dict.fromkeys(keys)
        for key in self.by_key.keys() - wanted.keys():
            gone = self.by_key.pop(key)
            if (focused := self.window().focusWidget()) and gone.isAncestorOf(focused):
                self.setFocus()  # or the next Space would act on the row that moves up
            self._layout.removeWidget(gone)
            gone.hide()
            gone.deleteLater()
        is_changed = False
        for at, key in enumerate(wanted):
            if key not in self.by_key:
                self.by_key[key] = self._make(key)
            if self._layout.indexOf(self.by_key[key]) != at:
                self._layout.insertWidget(at, self.by_key[key])
                is_changed = True
        self.setVisible(bool(wanted))
        if is_changed:
            self._order_tabs(self.by_key[key] for key in wanted)

    def _order_tabs(self, rows: Iterable[W]) -> None:
        """Left to Qt, a row that came late would be reached after everything else."""
        # Qt orders only widgets that take focus, and this one marks the rows' place.
        self.setFocusPolicy(Qt.FocusPolicy.ClickFocus)
        stops = [self, *(stop for each in rows for stop in _tab_stops(each))]
        for first, second in itertools.pairwise(stops):
            QWidget.setTabOrder(first, second)
        self.setFocusPolicy(Qt.FocusPolicy.NoFocus)


class LevelChoice(Choice):
    """Shows the level in force. A choice is only a wish, until it comes back from the config."""

    def __init__(self, name: str, chosen: Callable[[Decision], object]) -> None:
        super().__init__()
        self._chosen = chosen
        self._in_force = -1
        self.addItems([level_name(level) for level in DECISIONS])
        self.setCurrentIndex(self._in_force)
        self.setAccessibleName(name)
        self.setMinimumWidth(84)
        self.activated.connect(self._note_wish)

    def show_level(self, level: Decision) -> None:
        self._in_force = DECISIONS.index(level)
        self.setCurrentIndex(self._in_force)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        """A level is picked from the open list. In Qt's way one stray arrow or letter sets it."""
        if event.key() in _OPENING_KEYS:
            self.showPopup()
        else:
            event.ignore()

    def _note_wish(self, at: int) -> None:
        self.setCurrentIndex(self._in_force)
        self._chosen(DECISIONS[at])


class Switch(Tick):
    """Like a level, it shows what is in force, and a click is only a wish."""

    def __init__(self, text: str, name: str, chosen: Callable[[bool], object]) -> None:
        super().__init__(text)
        self._chosen = chosen
        self.setAccessibleName(name)

    def nextCheckState(self) -> None:
        self._chosen(not self.isChecked())

    def mouseDoubleClickEvent(self, event: QMouseEvent) -> None:
        event.accept()


def section(
    title: str, *parts: QWidget | QLayout, beside: QWidget | QLayout | None = None
) -> QLayout:
    top = row(heading(title, 1.1), STRETCH, *([beside] if beside else []))
    return column(top, *parts)


def advice(text: str) -> Label:
    return Label(text, "quiet", wrap=True)


def fill_dialog(dialog: QDialog, title: str, layout: QLayout) -> None:
    dialog.setWindowTitle(title)
    layout.setContentsMargins(16, 16, 16, 16)
    dialog.setLayout(layout)


def _tab_stops(widget: QWidget) -> list[QWidget]:
    return [
        each
        for each in widget.findChildren(QWidget)
        if each.focusPolicy() & Qt.FocusPolicy.TabFocus and each.window() is widget.window()
    ]
