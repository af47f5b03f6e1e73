"""Cuts PySide6 down to what a widgets app uses."""

import re
import sys
from collections.abc import Iterable
from pathlib import Path

from deskgate_packaging.workshop import keep_only, remove, remove_matching

_MODULES = ("Core", "Gui", "Widgets", "DBus")
_FOR_PLUGINS = ("Svg", "XcbQpa", "WaylandClient")
_PLUGINS = {
    "iconengines": "*svg*",
    "imageformats": "*gif* *qico* *jpeg* *svg* *tiff* *webp*",  # what a clipboard may hold
    "platforminputcontexts": "*compose* *ibus*",
    "platforms": "*cocoa* *offscreen* *wayland* *windows* *xcb*",
    "platformthemes": "*",
    "styles": "*",
    "wayland-decoration-client": "*",
    "wayland-shell-integration": "*xdg-shell*",
}
# As in libQt6Gui.so.6, Qt6Gui.dll, QtGui.framework and QtGui.pyd.
_PART = re.compile(r"(?:lib)?Qt6?(\w+)\.")


def trim(site_packages: Path) -> None:
    pyside = site_packages / "PySide6"
    qt = pyside if sys.platform == "win32" else pyside / "Qt"
    keep_only(pyside, "__init__.py _*.py Qt Qt*.so *.pyd *.dll libpyside6.* plugins translations")
    remove_matching(pyside, "opengl32sw.dll pyside6qml*")
    if qt != pyside:
        keep_only(qt, "lib plugins translations")
    _keep_parts(pyside.glob("*.so"), _MODULES)
    _keep_parts(pyside.glob("*.pyd"), _MODULES)
    _keep_parts([*qt.glob("*.dll"), *qt.glob("lib/*")], _MODULES + _FOR_PLUGINS)

    keep_only(qt / "plugins", " ".join(_PLUGINS))
    for kind, patterns in _PLUGINS.items():
        keep_only(qt / "plugins" / kind, patterns)

    ours = site_packages.glob("deskgate_ui/translations/deskgate_*.qm")
    keep_only(qt / "translations", " ".join(f.name.replace("deskgate", "qtbase") for f in ours))


def _keep_parts(files: Iterable[Path], kept: tuple[str, ...]) -> None:
    remove(*(file for file in files if (part := _PART.match(file.name)) and part[1] not in kept))
