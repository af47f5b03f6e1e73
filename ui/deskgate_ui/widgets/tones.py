"""The few colours that carry meaning, fitted to a light or a dark palette."""

from typing import Literal

from PySide6.QtGui import QColor, QPalette

Tone = Literal["good", "warning", "bad", "info", "quiet"]

# Of a server, a mount, a plugin or the hub. Any other state is quiet.
STATE_TONES: dict[str, Tone] = {
    "connected": "good",
    "listening": "good",
    "loaded": "good",
    "needs_login": "warning",
    "problem": "bad",
}

_ON_LIGHT_AND_DARK: dict[Tone, tuple[str, str]] = {
    "good": ("#17703a", "#5fd38a"),
    "warning": ("#925c00", "#f2bb4b"),
    "bad": ("#c0262d", "#ff8a85"),
    "info": ("#1c5fc4", "#82b4ff"),
    "quiet": ("#5f646b", "#a9aeb5"),
}
_WASHES: dict[Tone, str] = {
    "good": "#22c55e",
    "warning": "#ffb000",
    "bad": "#f43f4a",
    "info": "#3b8cff",
    "quiet": "#808890",
}


def ink(tone: Tone, palette: QPalette) -> QColor:
    on_light, on_dark = _ON_LIGHT_AND_DARK[tone]
    return QColor(on_dark if palette.window().color().lightness() < 128 else on_light)


def wash(tone: Tone, strength: float = 0.16) -> QColor:
    """A see-through background, on which ordinary text stays readable in any theme."""
    color = QColor(_WASHES[tone])
    color.setAlphaF(strength)
    return color
